// Follows a statement through an edit of the text.
import type { Line, Text, Transaction } from "@codemirror/state";

/** Some of one line's text. It is empty only on a line that has no code. */
export interface Stretch {
  from: number;
  to: number;
}

// ---- Statements ----

const STRING_OR_COMMENT = /(["'])(?:\\.|(?!\1).)*\1?|#.*/g;
const COMPOUND = /^\s*(async|if|elif|else|for|while|with|try|except|finally|def|class|case)\b/;

/** The line without its comment, and with nothing in its strings that could be taken for code. */
export const codeOf = (text: string): string =>
  text.replace(STRING_OR_COMMENT, (found) => (found[0] === "#" ? "" : "_".repeat(found.length)));

/** The columns at which statements start: the first, and those after a `;` or a header's `:`. */
function statementStarts(code: string): number[] {
  const starts = [0];
  let isInHeader = COMPOUND.test(code);
  let depth = 0;
  for (const { 0: sign, index } of code.matchAll(/[()[\]{};]|:(?!=)/g)) {
    if ("([{".includes(sign)) depth++;
    else if (")]}".includes(sign)) depth--;
    else if (depth === 0 && (sign === ";" || isInHeader)) {
      starts.push(index + 1);
      isInHeader = false;
    }
  }
  return starts;
}

/** The statement that a break on this line is in: the last with a call, or else the last. */
export function statementOn(line: Line): Stretch {
  const code = codeOf(line.text);
  const starts = statementStarts(code);
  const statements = starts
    .map((start, index) => ({ start, text: code.slice(start, starts[index + 1]) }))
    .filter(({ text }) => text.trim());
  const chosen = statements.findLast(({ text }) => text.includes("(")) ?? statements.at(-1);
  if (!chosen) return { from: line.from, to: line.from };
  const from = line.from + chosen.start + chosen.text.search(/\S/);
  return { from, to: from + chosen.text.trim().length };
}

// ---- Text that an edit keeps ----

/** From the first character that is kept to the last, as far as they are still on one line. */
function survivorOf({ changes, startState, newDoc }: Transaction, old: Stretch) {
  let survivor: Stretch | undefined;
  changes.iterGaps((gapFrom, movedTo, length) => {
    const [from, to] = [Math.max(old.from, gapFrom), Math.min(old.to, gapFrom + length)];
    const first = from < to ? startState.doc.sliceString(from, to).search(/\S/) : -1;
    if (first < 0) return;
    const shift = movedTo - gapFrom;
    survivor = { from: survivor?.from ?? from + first + shift, to: to + shift };
  });
  return survivor && { ...survivor, to: Math.min(survivor.to, newDoc.lineAt(survivor.from).to) };
}

// ---- Text that an edit takes away and puts back ----

interface Rewritten {
  number: number;
  text: string;
  /** The name in the nearest `def` above it. */
  owner: string;
}

function linesWithin(doc: Text, ranges: Stretch[]): Rewritten[] {
  const found: Rewritten[] = [];
  let [number, from, owner] = [1, 0, ""];
  for (const whole of doc.iterLines()) {
    const [text, to] = [whole.trim(), from + whole.length];
    owner = /^(?:async )?def +([^\s(]+)/.exec(text)?.[1] ?? owner;
    if (text && ranges.some((range) => range.from < to && range.to > from))
      found.push({ number, text, owner });
    [number, from] = [number + 1, to + 1];
  }
  return found;
}

const rewrittenLines = new WeakMap<Transaction, { removed: Rewritten[]; inserted: Rewritten[] }>();

function rewrittenBy(edit: Transaction): { removed: Rewritten[]; inserted: Rewritten[] } {
  const known = rewrittenLines.get(edit);
  if (known) return known;
  const [before, after]: [Stretch[], Stretch[]] = [[], []];
  edit.changes.iterChangedRanges((from, to, newFrom, newTo) => {
    before.push({ from, to });
    after.push({ from: newFrom, to: newTo });
  });
  const removed = linesWithin(edit.startState.doc, before);
  const lines = { removed, inserted: linesWithin(edit.newDoc, after) };
  rewrittenLines.set(edit, lines);
  return lines;
}

/** Whether all that the edit took from that function is back, as in a pasted copy with additions. */
function isOwnerKept(edit: Transaction, name: string): boolean {
  const { removed, inserted } = rewrittenBy(edit);
  const back = new Set(inserted.filter(({ owner }) => owner === name).map(({ text }) => text));
  return removed.every(({ owner, text }) => owner !== name || back.has(text));
}

/** For a line that was replaced whole: the same line in the new text, if there is no doubt which. */
function twinOf(edit: Transaction, line: Line, isWary: boolean): Line | undefined {
  const { removed, inserted } = rewrittenBy(edit);
  const own = removed.find(({ number }) => number === line.number);
  const isMove = edit.isUserEvent("move");
  if (!own || (isWary && !isMove && !isOwnerKept(edit, own.owner))) return undefined;
  const isAlike = ({ text, owner }: Rewritten): boolean =>
    text === own.text && (isMove || owner === own.owner);
  const [before, after] = [removed.filter(isAlike), inserted.filter(isAlike)];
  const twin = before.length === after.length ? after[before.indexOf(own)] : undefined;
  return twin && edit.newDoc.line(twin.number);
}

/**
 * Where a stretch is after the edit, or undefined if it is gone. One that `isWary` does not go over
 * into a pasted function that merely has the same name and the same line.
 */
export function follow(edit: Transaction, old: Stretch, isWary = false): Stretch | undefined {
  const line = edit.startState.doc.lineAt(old.from);
  if (old.from === old.to) {
    if (edit.changes.touchesRange(line.from, line.to) === "cover") return undefined;
    return statementOn(edit.newDoc.lineAt(edit.changes.mapPos(old.from, 1)));
  }
  const survivor = survivorOf(edit, old);
  const twin = survivor ? undefined : twinOf(edit, line, isWary);
  if (!twin) return survivor;
  const shift = twin.from + twin.text.search(/\S/) - line.from - line.text.search(/\S/);
  return { from: old.from + shift, to: Math.min(old.to + shift, twin.to) };
}
