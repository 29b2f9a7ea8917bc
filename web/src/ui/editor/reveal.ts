// Brings a line into sight by scrolling the editor alone. CodeMirror's own way would also pull a
// phone's page from the listing.
import { EditorSelection, type Extension, type SelectionRange } from "@codemirror/state";
import { type BlockInfo, EditorView } from "@codemirror/view";
import { untracked } from "@preact/signals";

const MARGIN = 40;

/** Gives the new `scrollTop`. */
type Placing = (line: BlockInfo, scroller: Element) => number;

const nearest: Placing = ({ top, bottom }, { scrollTop, clientHeight }) =>
  Math.min(top - MARGIN, Math.max(bottom + MARGIN - clientHeight, scrollTop));

const PLACINGS = {
  nearest,
  /** For a function's first line: at the top, unless it is in the upper half already. */
  start: (line, scroller) =>
    line.top > scroller.scrollTop + scroller.clientHeight / 2
      ? line.top - MARGIN
      : nearest(line, scroller),
  /** In the middle, unless it is in sight already. */
  middle: ({ top, bottom }, { scrollTop, clientHeight }) =>
    top >= scrollTop && bottom <= scrollTop + clientHeight
      ? scrollTop
      : (top + bottom - clientHeight) / 2,
} satisfies Record<string, Placing>;

const requests = new WeakMap<SelectionRange, Placing>();

/** CodeMirror calls this once it has drawn and measured the line, and then draws what is in sight. */
export const scrollingAlone: Extension = EditorView.scrollHandler.of((editor, range) => {
  const place = requests.get(range);
  if (place) editor.scrollDOM.scrollTop = place(editor.lineBlockAt(range.head), editor.scrollDOM);
  return place !== undefined;
});

/** Does nothing for a line that the text does not have. */
export function revealLine(editor: EditorView, line: number, where: keyof typeof PLACINGS): void {
  if (line < 1 || line > editor.state.doc.lines) return;
  const range = EditorSelection.cursor(editor.state.doc.line(line).from);
  requests.set(range, PLACINGS[where]);
  untracked(() => editor.dispatch({ effects: EditorView.scrollIntoView(range) }));
}
