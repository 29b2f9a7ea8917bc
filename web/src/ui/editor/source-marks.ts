// What the source editor draws over its text: lit spans, errors and breaks.
import type { Diagnostic } from "@codemirror/lint";
import {
  type EditorState,
  RangeSet,
  type RangeValue,
  StateEffect,
  StateField,
  type Text,
} from "@codemirror/state";
import { Decoration, EditorView, GutterMarker, gutterLineClass } from "@codemirror/view";
import type { Position } from "../../../../wasm/report";
import type { Column } from "../../state/document";
import { anchored, isBreak, lineOf } from "./anchors";
import { statementOn } from "./following";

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
/** The statements that hold a marker. They outlast a syntax error, as the anchors do. */
const markers = settable<Decoration>();
export const litMarks = [lit.field, EditorView.decorations.from(lit.field)];
export const sourceMarks = [
  litMarks,
  markers.field,
  gutterLineClass.compute(["doc", anchored, markers.field], dotsOf),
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

class Dot extends GutterMarker {
  constructor(override elementClass: string) {
    super();
  }
}
const [BREAK, OFF_MARKER] = [new Dot("has-break"), new Dot("has-off-marker")];

function markerLinesIn(state: EditorState): number[] {
  const lines: number[] = [];
  state.field(markers.field).between(0, state.doc.length, (from) => {
    lines.push(state.doc.lineAt(from).number);
  });
  return lines;
}

function dotsOf(state: EditorState): RangeSet<GutterMarker> {
  const { anchors } = state.field(anchored);
  const dots = new Map(markerLinesIn(state).map((line) => [line, BREAK]));
  for (const anchor of anchors) {
    const line = lineOf(state.doc, anchor);
    // One marker of several on a line may be off.
    if (anchor.field === "skipMarkers" || (anchor.field === "skipAt" && !dots.has(line)))
      dots.set(line, OFF_MARKER);
  }
  for (const anchor of anchors.filter(isBreak)) dots.set(lineOf(state.doc, anchor), BREAK);
  const ranges = [...dots].map(([line, dot]) => dot.range(state.doc.line(line).from));
  return RangeSet.of(ranges, true);
}

/** Undefined if these are the lines that are marked already. */
export function markMarkers(state: EditorState, lines: number[]): StateEffect<unknown> | undefined {
  const { doc } = state;
  const present = [...new Set(lines)].filter((line) => line >= 1 && line <= doc.lines);
  if (present.sort((a, b) => a - b).join() === markerLinesIn(state).join()) return undefined;
  const statements = present.map((line) => statementOn(doc.line(line)));
  const ranges = statements.filter(({ from, to }) => from < to);
  return markers.set.of(
    Decoration.set(ranges.map(({ from, to }) => Decoration.mark({}).range(from, to))),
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
