// What the source editor and the assembly editor share.
import { defaultKeymap, historyKeymap, indentLess, indentMore } from "@codemirror/commands";
import type { Extension } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import { scrollingAlone } from "./reveal";

/** Tab is left to move the focus. */
export const basics = (label: string): Extension => [
  keymap.of([
    ...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"), // that runs the program
    ...historyKeymap,
    { key: "Mod-]", run: indentMore },
    { key: "Mod-[", run: indentLess },
  ]),
  EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
  scrollingAlone,
];
