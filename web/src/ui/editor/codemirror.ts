// What the source editor and the assembly editor share.
import { defaultKeymap, historyKeymap, indentLess, indentMore } from "@codemirror/commands";
import type { Extension } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";

/** Tab is left to move the focus. */
export const basics = (label: string): Extension => [
  keymap.of([
    ...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"), // that runs the program
    ...historyKeymap,
    { key: "Mod-]", run: indentMore },
    { key: "Mod-[", run: indentLess },
  ]),
  EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
];

const REVEAL_MARGIN = 40;

/**
 * Scrolls the editor alone: CodeMirror's own way would also pull a phone's page from the listing.
 * The start of a function goes to the top, unless it is in the upper half already.
 */
export function revealLine(editor: EditorView, line: number, isStart: boolean): void {
  const { scrollDOM } = editor;
  const { top, bottom } = editor.lineBlockAt(editor.state.doc.line(line).from);
  const least = bottom + REVEAL_MARGIN - scrollDOM.clientHeight;
  if (isStart && top > scrollDOM.scrollTop + scrollDOM.clientHeight / 2) scrollDOM.scrollTop = top;
  scrollDOM.scrollTop = Math.min(top - REVEAL_MARGIN, Math.max(least, scrollDOM.scrollTop));
}
