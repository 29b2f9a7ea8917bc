// Keeps each break with its statement while the source is edited. A break whose statement is gone
// is lost, and undo brings it back with the text.
import { invertedEffects } from "@codemirror/commands";
import {
  type Extension,
  type Line,
  StateEffect,
  type Text,
  type Transaction,
} from "@codemirror/state";
import type { OffsetBreak, View } from "../../state/view";

export type Marks = Pick<View, "lines" | "skipMarkers" | "at" | "skipAt">;

/** One entry of Marks. Its line is undefined for an instruction whose place is not known. */
type Mark =
  | { field: "lines" | "skipMarkers"; line: number }
  | { field: "at" | "skipAt"; line: number | undefined; stored: OffsetBreak };

function listOf(marks: Marks): Mark[] {
  return [
    ...(["lines", "skipMarkers"] as const).flatMap((field) =>
      marks[field].map((line) => ({ field, line })),
    ),
    ...(["at", "skipAt"] as const).flatMap((field) =>
      marks[field].map((stored) => ({ field, line: stored.place?.line, stored })),
    ),
  ];
}

function marksOf(list: Mark[]): Marks {
  const marks: Marks = { lines: [], skipMarkers: [], at: [], skipAt: [] };
  for (const mark of list) {
    if ("stored" in mark) {
      const { stored, line = 0 } = mark;
      marks[mark.field].push(
        stored.place ? { ...stored, place: { ...stored.place, line } } : stored,
      );
    } else if (!marks[mark.field].includes(mark.line)) marks[mark.field].push(mark.line);
  }
  return marks;
}

/** Where the last character of the line that the change keeps now is. Typing comes before it. */
function survivorOf({ changes }: Transaction, line: Line): number | undefined {
  const start = line.to - line.text.trimStart().length;
  const end = line.from + line.text.trimEnd().length;
  let survivor: number | undefined;
  changes.iterGaps((from, movedTo, length) => {
    const last = Math.min(end, from + length) - 1;
    if (last >= Math.max(start, from)) survivor = movedTo + last - from;
  });
  return survivor;
}

/** The lines within the ranges, grouped by their text and that of the `def` above them. */
function linesByText(doc: Text, ranges: [number, number][]): Map<string, number[]> {
  const groups = new Map<string, number[]>();
  let owner = "";
  for (let number = 1; number <= doc.lines; number++) {
    const { text, from, to } = doc.line(number);
    owner = /^\s*(?:async )?def +([^\s(]+)/.exec(text)?.[1] ?? owner;
    if (!text.trim() || !ranges.some(([start, end]) => start < to && end > from)) continue;
    const key = `${owner} ${text.trim()}`;
    const group = groups.get(key) ?? [];
    group.push(number);
    groups.set(key, group);
  }
  return groups;
}

/** For a line that was replaced whole: its twin in the new text, if there is no doubt which. */
function twinOf({ changes, startState, newDoc }: Transaction, line: number): number | undefined {
  const removed: [number, number][] = [];
  const inserted: [number, number][] = [];
  changes.iterChangedRanges((from, to, newFrom, newTo) => {
    removed.push([from, to]);
    inserted.push([newFrom, newTo]);
  });
  const [key = "", before = []] =
    [...linesByText(startState.doc, removed)].find(([, group]) => group.includes(line)) ?? [];
  const after = linesByText(newDoc, inserted).get(key);
  return after?.length === before.length ? after[before.indexOf(line)] : undefined;
}

function lineAfter(transaction: Transaction, number: number): number | undefined {
  const { startState, newDoc, changes } = transaction;
  if (number < 1 || number > startState.doc.lines) return undefined;
  const line = startState.doc.line(number);
  if (!line.text.trim() && !changes.touchesRange(line.from, line.to))
    return newDoc.lineAt(changes.mapPos(line.from)).number;
  const survivor = survivorOf(transaction, line);
  return survivor === undefined ? twinOf(transaction, number) : newDoc.lineAt(survivor).number;
}

const bringBack = StateEffect.define<{ mark: Mark; position: number }>({
  map: ({ mark, position }, changes) => ({ mark, position: changes.mapPos(position) }),
});

export interface Followed {
  marks: Marks;
  lost: Mark[];
}

export function follow(transaction: Transaction, marks: Marks): Followed {
  const kept: Mark[] = [];
  const lost: Mark[] = [];
  for (const mark of listOf(marks)) {
    const line = mark.line === undefined ? undefined : lineAfter(transaction, mark.line);
    if (line !== undefined) kept.push({ ...mark, line });
    else if (mark.line === undefined) kept.push(mark);
    else lost.push(mark);
  }
  for (const effect of transaction.effects) {
    if (!effect.is(bringBack)) continue;
    const { newDoc } = transaction;
    const { mark, position } = effect.value;
    kept.push({ ...mark, line: newDoc.lineAt(Math.min(position, newDoc.length)).number });
  }
  return { marks: marksOf(kept), lost };
}

/** Puts the marks that an edit loses into the undo history. */
export function undoableMarks(
  marksBefore: (transaction: Transaction) => Marks | undefined,
): Extension {
  return invertedEffects.of((transaction) => {
    const marks = transaction.docChanged ? marksBefore(transaction) : undefined;
    const { doc } = transaction.startState;
    const lost = marks ? follow(transaction, marks).lost : [];
    return lost.flatMap((mark) =>
      mark.line && mark.line <= doc.lines
        ? bringBack.of({ mark, position: doc.line(mark.line).from })
        : [],
    );
  });
}
