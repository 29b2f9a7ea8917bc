// What the source editor and the assembly editor share.
import {
  defaultKeymap,
  history,
  historyKeymap,
  indentLess,
  indentMore,
} from "@codemirror/commands";
import { Annotation, type Extension } from "@codemirror/state";
import { EditorView, keymap, type ViewUpdate } from "@codemirror/view";

const fromState = Annotation.define<true>();

/** Tab is left to move the focus. */
export const basics = (label: string): Extension => [
  history(),
  keymap.of([
    ...defaultKeymap,
    ...historyKeymap,
    { key: "Mod-]", run: indentMore },
    { key: "Mod-[", run: indentLess },
  ]),
  EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
];

export const isByUser = ({ transactions }: ViewUpdate): boolean =>
  !transactions.some((one) => one.annotation(fromState));

export function setText(editor: EditorView, text: string): void {
  editor.dispatch({
    changes: { from: 0, to: editor.state.doc.length, insert: text },
    annotations: fromState.of(true),
  });
}
