// An editor for text that is only read. Of a long text it draws the part that is in sight.
import { pythonLanguage } from "@codemirror/lang-python";
import { syntaxHighlighting } from "@codemirror/language";
import { EditorState, type Extension } from "@codemirror/state";
import { classHighlighter } from "@lezer/highlight";
import { basics } from "../editor/codemirror";

export const reader = (label: string, isPython: boolean): Extension => [
  basics(label),
  EditorState.readOnly.of(true),
  isPython ? [pythonLanguage, syntaxHighlighting(classHighlighter)] : [],
];
