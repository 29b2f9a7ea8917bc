// Which lines of a split's Python fold away: its bookkeeping, and what a part keeps of the function
// only for the paths that miss its break.
import type { ExploreReport, Instruction, Listing, Piece } from "../../../wasm/report";
import { bookkeepingWords, isBookkeeping } from "./generated";
import { type Paths, pathsOf, raisingWords } from "./paths";
import { endOfBlock, isAdded, namesIn, relaysIn, type TextLine } from "./python-lines";
import { runsOf } from "./search";

type Reason = "generated" | "exceptional";

export interface LineFold {
  reason: Reason | "carried";
  /** Backticks mark code. */
  words: string;
  /** In order. They need not be neighbours, and the fold stands in the place of the first. */
  held: TextLine[];
}

/** Of the original instructions, those that the parts after this one have too. */
function originsAfter(piece: Piece, { pieces }: ExploreReport): Set<number | undefined> {
  const next = piece.handsOverTo.flatMap((index) => pieces[index] ?? []);
  const others = next.filter((one) => one !== piece);
  return new Set(others.flatMap(({ instructions }) => instructions.map(({ origin }) => origin)));
}

/** Those that say on which path a line lies. A name in it may have been loaded long before. */
function placingOf({ telling }: TextLine): Instruction[] {
  const own = telling.filter((one) => !isAdded(one));
  return own.length ? own : telling;
}

/** A statement of the user's folds only if it can be read elsewhere. */
function sidePathTest(
  piece: Piece,
  report: ExploreReport,
  lines: TextLine[],
): (line: TextLine) => boolean {
  const { exceptional, beforeHandOver } = pathsOf(piece, report);
  const later = originsAfter(piece, report);
  const isRepeated = ({ origin }: Instruction): boolean =>
    origin === undefined || later.has(origin);
  const isExceptional = (line: TextLine): boolean =>
    placingOf(line).every((one) => exceptional.has(one));
  // The compiler copies a short tail to the end of a handler.
  const statementOf = ({ sourceLine, text }: TextLine): string => `${sourceLine} ${text.trim()}`;
  const usual = new Set(lines.filter((line) => !isExceptional(line)).map(statementOf));
  return (line) => {
    const { author } = line;
    const telling = placingOf(line);
    const isCopy = line.sourceLine !== undefined && usual.has(statementOf(line));
    if (isExceptional(line) && (author !== "user" || isCopy)) return true;
    if (!later.size || !telling.every(isRepeated)) return false;
    if (author === "split") return false;
    return isExceptional(line) || !telling.some((one) => beforeHandOver.has(one));
  };
}

/** The end of what a line holds, and of a bare `raise` that follows it, but at most `limit`. */
function endOfStatement(lines: TextLine[], index: number, limit: number): number {
  const end = endOfBlock(lines, index);
  const isRaise =
    lines[end]?.text.trim() === "raise" && lines[end]?.indent === lines[index]?.indent;
  return Math.min(limit, isRaise ? end + 1 : end);
}

/** Lines that stand for no instruction, such as a `continue`, fold if both their neighbours do. */
function bridge(lines: TextLine[], reasons: (Reason | undefined)[]): void {
  let last = 0;
  for (let index = 1; index <= lines.length; index++) {
    if (lines[index]?.telling.length === 0) continue;
    const isBetween = index === lines.length || reasons[index] === reasons[last];
    reasons.fill(reasons[last], last, isBetween ? index : endOfStatement(lines, last, index));
    last = index;
  }
}

/** A line that opens a block folds with the whole block, or not at all. */
function reasonsFor(
  lines: TextLine[],
  reasonOf: (line: TextLine) => Reason | undefined,
): (Reason | undefined)[] {
  const reasons = lines.map((line) => (line.telling.length ? reasonOf(line) : undefined));
  bridge(lines, reasons);
  for (let index = lines.length - 1; index > 0; index--) {
    const block = reasons.slice(index + 1, endOfBlock(lines, index));
    if (block.includes(undefined)) reasons[index] = undefined;
    else if (block.length && !lines[index]?.telling.length) reasons[index] = block[0];
  }
  reasons[0] = undefined;
  return reasons;
}

function sidePathWords(paths: Paths, held: TextLine[]): string {
  const { exceptional } = paths;
  const instructions = held.flatMap(placingOf);
  if (instructions.every((one) => exceptional.has(one)))
    return `runs only if ${raisingWords(paths, instructions)}`;
  return `runs only if the break is not reached${exceptional.size ? " or raises" : ""}`;
}

function sidePathFolds(paths: Paths, lines: TextLine[], folding: Set<TextLine>): LineFold[] {
  return runsOf(lines, (last, line) => folding.has(last) === folding.has(line))
    .filter((run) => folding.has(run[0] as TextLine))
    .map((held) => ({ reason: "exceptional", words: sidePathWords(paths, held), held }));
}

/** One for each group of added lines, though lines that matter may stand between its own. */
function bookkeepingFolds(lines: TextLine[], folding: Set<TextLine>): LineFold[] {
  const isInGroup = (line: TextLine): boolean => line.author === "split" || folding.has(line);
  return runsOf(lines, (last, line) => isInGroup(last) && isInGroup(line))
    .map((group) => group.filter((line) => folding.has(line)))
    .filter((held) => held.length)
    .map((held) => {
      const words = bookkeepingWords(held.flatMap(({ telling }) => telling));
      return { reason: "generated", words, held };
    });
}

/** From 3.14, a `with`'s exit crosses as a function and an object, for which a list may stand in. */
const CARRYING_AN_EXIT = [
  /^___list\d* = \[(None)?\]$/,
  /^if \w+ is not __nested_frame_values:$/,
  /^(\w+) = \1\.__get__\(\w+\)$/,
];

/** Without any line that assigns a name which a line further down, and in sight, reads. */
function bookkeepingAmong(lines: TextLine[]): Set<TextLine> {
  const read = new Set<string>();
  const books = new Set<TextLine>();
  for (const line of [...lines].reverse()) {
    const assigned = namesIn(/^([\w\s,()]+) = /.exec(line.text)?.[1] ?? "");
    const isNeeded = assigned.some((name) => read.has(name) && !name.startsWith("__nested_"));
    const carriesExit = CARRYING_AN_EXIT.some((form) => form.test(line.text.trim()));
    const canFold = carriesExit || (isBookkeeping(line.telling) && !isNeeded);
    if (line.author === "split" && canFold) books.add(line);
    else for (const name of namesIn(line.text)) read.add(name);
  }
  return books;
}

/** A `with` that a break cuts is spelt out. Its manager stays in sight, and the entering folds. */
function enteringFolds(lines: TextLine[]): LineFold[] {
  const isStep = ({ author, text }: TextLine): boolean =>
    author === "carried" && !text.endsWith(":");
  return runsOf(lines, (last, line) => isStep(last) && isStep(line) && last.indent === line.indent)
    .filter((run) => run.length > 1)
    .flatMap((held): LineFold[] => {
      const exit = /^\s*(\w+) = .*__a?exit__$/.exec(held[0]?.text ?? "")?.[1];
      if (!exit || !held.some(({ text }) => /__a?enter__/.test(text))) return [];
      return [{ reason: "carried", words: `enters the \`with\`, whose exit is \`${exit}\``, held }];
    });
}

function relayFolds(lines: TextLine[]): LineFold[] {
  const words = "delegates to it, through a relay for `close()`";
  return relaysIn(lines).map((held) => ({ reason: "generated", words, held }));
}

function helperFolds(lines: TextLine[]): LineFold[] {
  return runsOf(lines, (last, line) => last.isHelper === line.isHelper)
    .filter(([first]) => first?.isHelper)
    .map((held) => {
      const names = held.flatMap(({ text }) => /^\s*def (\w+)/.exec(text)?.[1] ?? []);
      return { reason: "carried", words: `defines \`${names.join("` and `")}\``, held };
    });
}

const isDriver = (listing: Listing, { pieces }: ExploreReport): boolean =>
  listing === pieces[0] && pieces.some(({ kind }) => kind === "start");

export function foldsOfLines(
  report: ExploreReport,
  piece: number | undefined,
  all: TextLine[],
): LineFold[] {
  const part = report.pieces[piece ?? -1];
  if (part && isDriver(part, report)) {
    const words = "the driver: a loop that calls each part in turn";
    return [{ reason: "generated", words, held: all.slice(1) }];
  }
  const wholes = [...relayFolds(all), ...helperFolds(all)];
  const inWholes = new Set(wholes.flatMap(({ held }) => held));
  const lines = all.filter((line) => !inWholes.has(line));
  const isSplit = report.pieces.some(({ resume }) => resume);
  const isSidePath = part && isSplit ? sidePathTest(part, report, lines) : () => false;
  const books = bookkeepingAmong(lines);
  const reasons = reasonsFor(lines, (line) => {
    if (isSidePath(line)) return "exceptional";
    return books.has(line) ? "generated" : undefined;
  });
  const linesFor = (reason: Reason): Set<TextLine> =>
    new Set(lines.filter((_, index) => reasons[index] === reason));
  return [
    ...wholes,
    ...(part ? sidePathFolds(pathsOf(part, report), lines, linesFor("exceptional")) : []),
    ...bookkeepingFolds(lines, linesFor("generated")),
    ...enteringFolds(lines.filter((_, index) => !reasons[index])),
  ];
}
