// What the source editor draws over its text: lit spans, errors and breaks.
import type { Diagnostic } from "@codemirror/lint";
import { RangeSet, type RangeValue, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, EditorView, GutterMarker, gutterLineClass } from "@codemirror/view";
import type { Position } from "../../../../wasm/report";
import type { Column } from "../../engine/columns";

const lineAt = (doc: Text, number: number) => doc.line(Math.max(1, Math.min(number, doc.lines)));

// Bytecode counts columns in UTF-8 bytes, and the editor in UTF-16 units.
function offsetOf(doc: Text, number: number, column: number): number {
  const line = lineAt(doc, number);
  return (
    line.from +
    new TextEncoder().encodeInto(line.text, new Uint8Array(Math.min(column, 3 * line.length))).read
  );
}

export function placeOf(doc: Text, offset: number): [line: number, column: number] {
  const line = doc.lineAt(offset);
  return [line.number, new TextEncoder().encode(line.text.slice(0, offset - line.from)).length];
}

function settable<Value extends RangeValue>() {
  const set = StateEffect.define<RangeSet<Value>>();
  const field = StateField.define<RangeSet<Value>>({
    create: () => RangeSet.empty,
    update: (marks, { effects, changes }) =>
      effects.find((one) => one.is(set))?.value ?? marks.map(changes),
  });
  return { set, field };
}

const lit = settable<Decoration>();
const breaks = settable<GutterMarker>();
export const sourceMarks = [
  lit.field,
  breaks.field,
  EditorView.decorations.from(lit.field),
  gutterLineClass.from(breaks.field),
];

export function markLit(doc: Text, positions: Position[]): StateEffect<unknown> {
  const ranges = positions.flatMap(([line, endLine, column, endColumn]) => {
    const from = offsetOf(doc, line ?? 1, column ?? 0);
    const to = offsetOf(doc, endLine ?? 1, endColumn ?? Number.MAX_SAFE_INTEGER);
    return from < to && (line ?? 0) <= doc.lines ? [{ from, to }] : [];
  });
  const merged: typeof ranges = [];
  for (const range of ranges.sort((a, b) => a.from - b.from)) {
    const last = merged.at(-1);
    if (last && range.from <= last.to) last.to = Math.max(last.to, range.to);
    else merged.push(range);
  }
  return lit.set.of(
    Decoration.set(merged.map(({ from, to }) => Decoration.mark({ class: "lit" }).range(from, to))),
  );
}

const BREAK = new (class extends GutterMarker {
  override elementClass = "has-break";
})();

export function markBreaks(doc: Text, lines: number[]): StateEffect<unknown> {
  const present = [...new Set(lines)].filter((line) => line >= 1 && line <= doc.lines);
  return breaks.set.of(
    RangeSet.of(
      present.map((line) => BREAK.range(doc.line(line).from)),
      true,
    ),
  );
}

// A syntax error counts characters, from 1.
export function diagnosticsOf(doc: Text, columns: Column[]): Diagnostic[] {
  const offset = (number: number, column: number): number => {
    const line = lineAt(doc, number);
    return line.from + [...line.text].slice(0, Math.max(0, column - 1)).join("").length;
  };
  return columns.flatMap(({ python, trouble }): Diagnostic[] => {
    const [line, column, endLine, endColumn] = trouble.value?.where ?? [];
    if (!line) return [];
    const from = offset(line, column ?? 1);
    return [
      {
        from,
        to: Math.max(from, offset(endLine ?? line, endColumn ?? 0)),
        severity: "error",
        message: `Python ${python}: ${trouble.value?.message}`,
      },
    ];
  });
}
