// The lines of a decompiled function, each with the instructions that it stands for and its author.
import type { Decompiled, Instruction, Listing, PythonSpan } from "../../../wasm/report";
import { isBookkeeping } from "./generated";
import { between } from "./light";

export interface TextLine {
  text: string;
  indent: number;
  /** Where it starts in its function's text. */
  from: number;
  decompiled: Decompiled;
  spans: PythonSpan[];
  instructions: Instruction[];
  /** Those that make its expressions. The others may only have come to rest on this line. */
  telling: Instruction[];
  /**
   * "user" for a statement of the program. "split" for what a split or TorchDynamo added. "carried"
   * for what the compiler hid in a statement such as `with`, and the text must spell out.
   */
  author: "user" | "split" | "carried";
  /** It belongs to a function that the text defines for its own use. */
  isHelper: boolean;
  /** The line of the source that a user's statement came from. */
  sourceLine: number | undefined;
}

export const isGeneratedName = (name: string): boolean => /^(___|__nested_)/.test(name);

/** Keywords too. */
export const namesIn = (text: string): string[] => text.match(/[\p{L}_][\p{L}\p{N}_]*/gu) ?? [];

const CARRYING_WORDS = new Set(
  "if else not as await except raise del is None True False BaseException type".split(" "),
);

/** Whether it names something generated, and nothing of the program's. */
function spellsWhatIsCarried(text: string): boolean {
  const words = namesIn(text);
  const isPlumbing = (word: string): boolean =>
    isGeneratedName(word) || CARRYING_WORDS.has(word) || /^__\w+__$/.test(word);
  return words.some(isGeneratedName) && words.every(isPlumbing);
}

/** These are added, though they may name an instruction of the original. */
const ADDED_WITH_ORIGIN = ["prologue-flag", "prologue", "after-suspension", "call-resume"];

export const isAdded = ({ role, origin }: Instruction): boolean =>
  role !== undefined && (origin === undefined || ADDED_WITH_ORIGIN.includes(role));

function tellingOf(text: string, instructions: Instruction[], spans: PythonSpan[]): Instruction[] {
  const making = instructions.filter(({ role }) => role === "make-resume");
  if (making.length && /^\s+(async )?def /.test(text)) return making;
  const offsets = new Set(spans.flatMap((span) => span.offsets));
  if (offsets.size) return instructions.filter(({ offset }) => offsets.has(offset));
  // A keyword alone, such as `else:` or `raise`, takes its meaning from the lines around it.
  return /^\s*(raise|break|continue|.*:)$/.test(text) ? [] : instructions;
}

/** Under the driver, a `yield` or an `await` of the user's has become this `return`. */
export function isSuspension({
  text,
  instructions,
}: Pick<TextLine, "text" | "instructions">): boolean {
  return /^\s*return\b/.test(text) && instructions.some(({ role }) => role === "suspend");
}

function authorOf(
  text: string,
  instructions: Instruction[],
  telling: Instruction[],
): TextLine["author"] {
  if (isSuspension({ text, instructions })) return "user";
  if (instructions.length && instructions.every(isAdded)) return "split";
  const isHandOver = telling.some(({ role }) => role === "call-resume");
  if (telling.every(isAdded) && (isHandOver || isBookkeeping(telling))) return "split";
  if (/^\s*(break|continue|return)$/.test(text) && instructions.every(isAdded)) return "carried";
  return spellsWhatIsCarried(text) ? "carried" : "user";
}

/** A statement may run over several lines, so the commonest counts. */
function sourceLineOf(instructions: Instruction[]): number | undefined {
  const counts = new Map<number, number>();
  for (const one of instructions) {
    const [line] = one.position;
    if (line && !isAdded(one)) counts.set(line, (counts.get(line) ?? 0) + 1);
  }
  return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0];
}

/** The index after the last line of the block that a line opens, or else after the line itself. */
export function endOfBlock(lines: TextLine[], index: number): number {
  const { indent } = lines[index] as TextLine;
  let end = index + 1;
  while (end < lines.length && (lines[end] as TextLine).indent > indent) end++;
  return end;
}

/** Each is a list for what is thrown in, and a loop. Together they stand for one `yield from`. */
export function relaysIn(lines: TextLine[]): TextLine[][] {
  return lines.flatMap(({ instructions }, index) => {
    const isStart = lines[index + 1]?.text.trim() === "while True:";
    if (!isStart || !instructions.some(({ role }) => role === "relay")) return [];
    const held = lines.slice(index, endOfBlock(lines, index + 1));
    return held.every(({ telling }) => telling.every(isAdded)) ? [held] : [];
  });
}

/** A bare `raise` under a carried `if` is carried, and so is an `else:` that holds nothing else. */
function spreadAuthors(lines: TextLine[]): void {
  lines.forEach((line, index) => {
    if (line.text.trim() === "raise" && lines[index - 1]?.author === "carried")
      Object.assign(line, { author: "carried", sourceLine: undefined });
  });
  for (let index = lines.length - 1; index > 0; index--) {
    const line = lines[index] as TextLine;
    if (!/^\s*(else|try|finally|except):$/.test(line.text) || line.author !== "user") continue;
    const block = lines.slice(index + 1, endOfBlock(lines, index));
    if (block.every(({ author }) => author !== "user")) line.author = block[0]?.author ?? "user";
    // A `try` is the user's only if its first clause is.
    const clause = lines[index + 1 + block.length];
    if (line.text.trim() === "try:" && clause && clause.author !== "user") line.author = "carried";
  }
}

/** The bodies of the functions in `apart` are left out, as each stands under its own heading. */
export function textLinesOf(
  listing: Listing,
  decompiled: Decompiled,
  apart: Set<number>,
): TextLine[] {
  const texts = decompiled.text.split("\n");
  const lines: TextLine[] = [];
  let from = 0;
  let hiddenIndent: number | undefined;
  for (const [index, { offsets, spans, nested, helper }] of decompiled.lines.entries()) {
    const text = texts[index] ?? "";
    const last = lines.at(-1);
    const indent = text.trim() ? text.length - text.trimStart().length : (last?.indent ?? 0);
    const isApart = apart.has(nested ?? -1);
    if (hiddenIndent === undefined && isApart && last) {
      hiddenIndent = indent;
      last.text += " ...";
    } else if (!isApart && text.trim() && indent < (hiddenIndent ?? 0)) hiddenIndent = undefined;
    if (hiddenIndent === undefined) {
      const instructions = offsets.flatMap((offset) => between(listing, offset, offset + 1));
      const isSignature = index === 0 && /^(async )?def /.test(text);
      const telling = tellingOf(text, instructions, spans);
      const isUsers = isSignature || nested !== undefined;
      let author = isUsers ? "user" : authorOf(text, instructions, telling);
      if (helper) author = "carried";
      const sourceLine = author === "user" && !isSignature ? sourceLineOf(telling) : undefined;
      const place = { indent, from, decompiled, isHelper: Boolean(helper) };
      lines.push({ text, ...place, spans, instructions, telling, author, sourceLine });
    }
    from += text.length + 1;
  }
  spreadAuthors(lines);
  for (const line of relaysIn(lines).flat()) line.author = "split";
  return lines;
}
