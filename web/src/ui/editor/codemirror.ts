// What the source editor and the assembly editor share.
import {
  defaultKeymap,
  history,
  historyKeymap,
  indentLess,
  indentMore,
} from "@codemirror/commands";
import { Annotation, type Extension, type Transaction } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";

const fromState = Annotation.define<true>();

/** Tab is left to move the focus. */
export const basics = (label: string): Extension => [
  history(),
  keymap.of([
    ...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"), // that runs the program
    ...historyKeymap,
    { key: "Mod-]", run: indentMore },
    { key: "Mod-[", run: indentLess },
  ]),
  EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
];

export const isByUser = (transaction: Transaction): boolean => !transaction.annotation(fromState);

export function setText(editor: EditorView, text: string): void {
  editor.dispatch({
    changes: { from: 0, to: editor.state.doc.length, insert: text },
    annotations: fromState.of(true),
  });
}

const REVEAL_MARGIN = 40;

/** Scrolls the editor alone. CodeMirror's own way would also pull a phone's page from the listing. */
export function revealLine(editor: EditorView, line: number): void {
  const { scrollDOM } = editor;
  const { top, bottom } = editor.lineBlockAt(editor.state.doc.line(line).from);
  const least = bottom + REVEAL_MARGIN - scrollDOM.clientHeight;
  scrollDOM.scrollTop = Math.min(top - REVEAL_MARGIN, Math.max(least, scrollDOM.scrollTop));
}
