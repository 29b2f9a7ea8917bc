// What a run writes into its source: a mark in the margin, and under the line a note with the reason.
import type { Extension, Text } from "@codemirror/state";
import { RangeSet } from "@codemirror/state";
import {
  Decoration,
  EditorView,
  GutterMarker,
  gutterLineClass,
  WidgetType,
} from "@codemirror/view";

export interface Note {
  /** A break on this very line, or a call that led to one. */
  kind: "break" | "call";
  text: string;
  choose(): void;
}

export interface NotedLine {
  /** In the editor. */
  line: number;
  notes: Note[];
  isShown: boolean;
}

class Notes extends WidgetType {
  constructor(
    readonly notes: Note[],
    readonly indent: number,
  ) {
    super();
  }

  override get estimatedHeight(): number {
    return 22;
  }

  toDOM(): HTMLElement {
    const row = document.createElement("div");
    row.className = "notes";
    row.style.setProperty("--indent", `${this.indent}ch`);
    for (const { kind, text, choose } of this.notes) {
      const button = document.createElement("button");
      Object.assign(button, { type: "button", className: `note-of-${kind}`, title: text });
      button.textContent = text;
      button.addEventListener("click", choose);
      row.append(button);
    }
    return row;
  }
}

class Margin extends GutterMarker {
  constructor(override readonly elementClass: string) {
    super();
  }
}

export function notesIn(doc: Text, lines: NotedLine[]): Extension {
  const decorations = [];
  const margins = [];
  for (const { line, notes, isShown } of lines) {
    if (line < 1 || line > doc.lines) continue;
    const { from, to, text } = doc.line(line);
    const look = notes[0] ? `marks-${notes[0].kind}` : "";
    const widget = new Notes(notes, text.length - text.trimStart().length);
    decorations.push(Decoration.line({ class: isShown ? `${look} shown` : look }).range(from));
    if (!notes.length) continue;
    decorations.push(Decoration.widget({ widget, block: true, side: 1 }).range(to));
    margins.push(new Margin(look).range(from));
  }
  return [
    EditorView.decorations.of(Decoration.set(decorations, true)),
    gutterLineClass.of(RangeSet.of(margins, true)),
  ];
}
