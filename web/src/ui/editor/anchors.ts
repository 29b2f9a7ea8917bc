// The breaks and switched-off markers, as part of the editor's state. Each is anchored to the text
// of its statement, and the undo history holds where all of them were before each edit.
import { invertedEffects } from "@codemirror/commands";
import {
  type EditorState,
  type Extension,
  StateEffect,
  StateField,
  type Text,
  type Transaction,
} from "@codemirror/state";
import type { OffsetBreak, View } from "../../state/view";
import { follow, type Stretch, statementOn } from "./following";

/** Those of `at` and `skipAt` that have no place yet get no anchor. */
export type Marks = Pick<View, "lines" | "skipMarkers" | "at" | "skipAt">;

type Mark = { field: "lines" | "skipMarkers" } | { field: "at" | "skipAt"; stored: OffsetBreak };
export type Anchor = Mark & Stretch & { id: number };

export const isBreak = ({ field }: Anchor): boolean => field === "lines" || field === "at";
export const lineOf = (doc: Text, { from }: Stretch): number => doc.lineAt(from).number;

// ---- From marks to anchors, and back ----

function onLine(stored: OffsetBreak, line: number): OffsetBreak {
  return { ...stored, place: stored.place && { ...stored.place, line } };
}

const nameOf = (mark: Mark, line: number): string =>
  JSON.stringify([mark.field, "stored" in mark ? onLine(mark.stored, line) : line]);

export function marksIn(state: EditorState): Marks {
  const marks: Marks = { lines: [], skipMarkers: [], at: [], skipAt: [] };
  for (const anchor of state.field(anchored).anchors) {
    const line = lineOf(state.doc, anchor);
    if ("stored" in anchor) marks[anchor.field].push(onLine(anchor.stored, line));
    else if (!marks[anchor.field].includes(line)) marks[anchor.field].push(line);
  }
  return marks;
}

function listOf(marks: Marks): { mark: Mark; line: number }[] {
  const byLine = (["lines", "skipMarkers"] as const).flatMap((field) =>
    marks[field].map((line) => ({ mark: { field }, line })),
  );
  const byPlace = (["at", "skipAt"] as const).flatMap((field) =>
    marks[field].map((stored) => ({ mark: { field, stored }, line: stored.place?.line ?? 0 })),
  );
  return [...byLine, ...byPlace];
}

let anchorsMade = 0;

/** Those of `known` that stand for one of the marks, and new ones for the other marks. */
export function anchorsFor(doc: Text, marks: Marks, known: Anchor[] = []): Anchor[] {
  const wanted = listOf(marks).filter(({ line }) => line >= 1 && line <= doc.lines);
  const wantedNames = new Set(wanted.map(({ mark, line }) => nameOf(mark, line)));
  const kept = known.filter((anchor) => wantedNames.has(nameOf(anchor, lineOf(doc, anchor))));
  const keptNames = new Set(kept.map((anchor) => nameOf(anchor, lineOf(doc, anchor))));
  const added = wanted
    .filter(({ mark, line }) => !keptNames.has(nameOf(mark, line)))
    .map(({ mark, line }) => ({ ...mark, ...statementOn(doc.line(line)), id: ++anchorsMade }));
  return kept.length === known.length && !added.length ? known : [...kept, ...added];
}

// ---- Through edits, undo and redo ----

interface Anchored {
  anchors: Anchor[];
  /** Those that the last transaction lost, as they were before it. */
  lost: Anchor[];
}

function followed(edit: Transaction, anchors: Anchor[]): Anchored {
  const after: Anchored = { anchors: [], lost: [] };
  for (const anchor of anchors) {
    const stretch = follow(edit, anchor, !isBreak(anchor));
    if (stretch) after.anchors.push({ ...anchor, ...stretch });
    else after.lost.push(anchor);
  }
  return after;
}

export const setAnchors = StateEffect.define<Anchor[]>();

/** Takes back one edit: the anchors before it, and the ids of those after it. */
const rewind = StateEffect.define<{ before: Anchor[]; after: Set<number> }>();

const idsOf = (anchors: Anchor[]): Set<number> => new Set(anchors.map(({ id }) => id));

/** One undo may take back several edits. What was set or cleared since then stays so. */
function rewound(undo: Transaction, present: Anchor[]): Anchored | undefined {
  const edits = undo.effects.filter((effect) => effect.is(rewind)).map(({ value }) => value);
  const [newest] = edits;
  if (!newest) return undefined;
  const older = present.filter(({ id }) => newest.after.has(id));
  let restored = older;
  for (const { before, after } of edits) {
    const ids = idsOf(restored);
    restored = before.filter(({ id }: Anchor) => ids.has(id) || !after.has(id));
  }
  const newer = followed(
    undo,
    present.filter(({ id }) => !newest.after.has(id)),
  );
  const restoredIds = idsOf(restored);
  const isFewer = restored.length < older.length;
  const gone = isFewer ? older.filter(({ id }) => !restoredIds.has(id)) : [];
  return { anchors: [...restored, ...newer.anchors], lost: [...gone, ...newer.lost] };
}

export const anchored = StateField.define<Anchored>({
  create: () => ({ anchors: [], lost: [] }),
  update(value, transaction) {
    const set = transaction.effects.find((effect) => effect.is(setAnchors));
    if (set) return { anchors: set.value, lost: [] };
    const { anchors } = value;
    const undone = rewound(transaction, anchors);
    if (undone) return undone;
    return transaction.docChanged ? followed(transaction, anchors) : value;
  },
});

export const anchors: Extension = [
  anchored,
  invertedEffects.of((transaction) => {
    const isRewind = transaction.effects.some((effect) => effect.is(rewind));
    if (!transaction.docChanged && !isRewind) return [];
    const before = transaction.startState.field(anchored).anchors;
    return [rewind.of({ before, after: idsOf(transaction.state.field(anchored).anchors) })];
  }),
];
