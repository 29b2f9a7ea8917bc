// Turns what the user types in the source editor into changes of the document.
import type { Extension, Transaction } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { isSameBreak } from "../../engine/breaks";
import { columns } from "../../engine/columns";
import { reconsider } from "../../engine/files";
import { notify } from "../../state/notices";
import { edit, hover, inputKind, view } from "../../state/store";
import type { OffsetBreak } from "../../state/view";
import { isByUser } from "./codemirror";
import { type Followed, follow, type Marks, undoableMarks } from "./following";

/** Gives an instruction's break the place that was found for it in the text as it is now. */
function withPlace(stored: OffsetBreak): OffsetBreak {
  const found = columns
    .peek()
    .flatMap(({ outcome }) => outcome.peek() ?? [])
    .filter(({ key }) => key.input === view.peek().source)
    .flatMap((outcome) => outcome.found)
    .find((one) => isSameBreak(one.stored, stored));
  return found?.place ? { ...stored, place: found.place } : stored;
}

function currentMarks(): Marks {
  const { lines, skipMarkers, at, skipAt } = view.peek();
  return { lines, skipMarkers, at: at.map(withPlace), skipAt: skipAt.map(withPlace) };
}

function replacesAll({ changes, startState }: Transaction): boolean {
  let removed = 0;
  changes.iterChangedRanges((from, to) => {
    removed += to - from;
  });
  return removed >= startState.doc.toString().trim().length;
}

function sayWhatWasLost({ lost }: Followed): void {
  const breaks = lost.filter(({ field }) => field === "lines" || field === "at");
  const lines = [...new Set(breaks.map(({ line }) => line))];
  if (!lines.length) return;
  const text =
    lines.length > 1
      ? `The breaks on lines ${lines.join(", ")} went with their statements. Undo brings them back.`
      : `The break on line ${lines[0]} went with its statement. Undo brings it back.`;
  notify({ topic: "lost breaks", lasts: "text", text });
}

function takeEdit(transaction: Transaction): void {
  const text = transaction.newDoc.toString();
  const isWhole = replacesAll(transaction);
  const followed = follow(transaction, currentMarks());
  const { marks } = followed;
  const hasText = ["source", "log"].includes(inputKind.peek());
  const keepsBreaks = hasText && marks.lines.length + marks.at.length > 0;
  hover.value = undefined;
  edit({
    input: { kind: inputKind.peek() === "log" ? "log" : "source", text },
    ...marks,
    ...(!hasText && { at: [], skipAt: [] }),
    ...(isWhole && { lesson: "", file: "" }),
    ...(isWhole && !keepsBreaks && { function: "" }),
    selection: undefined,
  });
  sayWhatWasLost(followed);
  if (isWhole) reconsider(text);
}

/** The document may not be changed while the editor updates, so an edit is taken just after. */
export const sourceEdits: Extension = [
  undoableMarks((transaction) => (isByUser(transaction) ? currentMarks() : undefined)),
  EditorView.updateListener.of(({ transactions }) => {
    for (const transaction of transactions)
      if (transaction.docChanged && isByUser(transaction))
        queueMicrotask(() => takeEdit(transaction));
  }),
];
