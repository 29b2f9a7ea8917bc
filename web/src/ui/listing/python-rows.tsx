// How each row of Python is drawn, how tall it is, and what choosing it does.
import type { JSX } from "preact";
import type { ExploreReport, Piece } from "../../../../wasm/report";
import { toggleInstruction } from "../../engine/breaks";
import { brokenOffsets } from "../../model/breaks";
import { endOf, focusOn, isCodeFocus } from "../../model/light";
import type { PythonFoldRow, PythonLineRow, PythonRow } from "../../model/python";
import { linesOfHeading } from "../../model/sheet";
import { linesFor, linesForProse, PROSE_WIDTH, topsOf } from "../../model/wrap";
import type { Outcome } from "../../state/document";
import type { CodeFocus } from "../../state/view";
import { Prose } from "../controls/Prose";
import { foldsOf } from "./folding";
import type { Rows } from "./Grid";
import { pythonLine } from "./python-tokens";
import { DotCell, FoldButton, HeadingCell } from "./RowCells";

// In characters. They agree with styles/python.css.
const DOT = 2;
const MARGINS = 2;
const HANG = 4;
const NOTE_GAP = 2;
const FOLD_ARROW = 2;

/** In characters: the whole row's, that of the line numbers, and what is left for the code. */
export interface Widths {
  room: number;
  number: number;
  code: number;
}

export function widthsOf(rows: PythonRow[], room: number): Widths {
  const last = rows.reduce(
    (most, row) => Math.max(most, row.kind === "line" ? (row.sourceLine ?? 0) : 0),
    0,
  );
  const number = Math.max(2, String(last).length);
  return { room, number, code: room - DOT - number - MARGINS };
}

/** A line that wraps goes on a little further in than it started. */
const hangOf = ({ indent }: PythonLineRow, { code }: Widths): number =>
  Math.min(indent + HANG, Math.floor(code / 3));

export const isNoteAbove = ({ text, note }: PythonLineRow, { code }: Widths): boolean =>
  note !== undefined && text.length + NOTE_GAP + note.length * PROSE_WIDTH > code;

const indentOf = ({ held }: PythonFoldRow, { code }: Widths): number =>
  Math.min(held[0]?.indent ?? 0, Math.floor(code / 3));

/** A clause keeps its keyword, so that the `try` or `if` above it is not left hanging. */
function foldWords({ held, words }: PythonFoldRow): string {
  const clauses: string[] = [];
  let outermost = Number.POSITIVE_INFINITY;
  for (const { text, indent } of held) {
    const clause = /^\s*(except|else|elif|finally)\b/.exec(text)?.[1];
    if (clause && indent < outermost) clauses.push(`\`${clause} …\``);
    outermost = Math.min(outermost, indent);
  }
  return [...clauses, words, `(${held.length})`].join(" ");
}

function linesOfCode(row: PythonLineRow, widths: Widths): number {
  const hang = hangOf(row, widths);
  const lines = linesFor(row.text.trimStart(), widths.code - hang, hang - row.indent);
  return isNoteAbove(row, widths)
    ? lines + linesForProse(row.note ?? "", widths.code - hang + HANG)
    : lines;
}

function linesOfRow(row: PythonRow, { pieces }: ExploreReport, widths: Widths): number {
  switch (row.kind) {
    case "heading":
      return linesOfHeading(pieces[row.piece] as Piece, widths.room);
    case "fold":
      return linesForProse(foldWords(row), widths.code - indentOf(row, widths) - FOLD_ARROW);
    case "line":
      return linesOfCode(row, widths);
    default:
      return linesForProse(row.text, widths.code);
  }
}

function focusOfLine(python: string, row: PythonLineRow, within?: Element): CodeFocus | undefined {
  const offset = within?.closest<HTMLElement>("[data-offset]")?.dataset.offset;
  const pointed = row.instructions.find((one) => String(one.offset) === offset);
  const [first] = row.instructions;
  if (pointed || !first) return pointed && focusOn(python, row.piece, pointed);
  // A line's instructions need not be in one run. Choosing it selects the first.
  const gap = row.instructions.findIndex(
    (one, nth) => endOf(one) !== row.instructions[nth + 1]?.start,
  );
  const end = endOf(row.instructions[gap] ?? first);
  return { python, piece: row.piece, start: first.start, end };
}

interface LineProps {
  row: PythonLineRow;
  widths: Widths;
  canBreak: boolean;
  /** The row's classes, of which each at-N marks the expression of the instruction at N. */
  look: string;
}

function lineCells({ row, widths, canBreak, look }: LineProps): JSX.Element {
  const marked = [...look.matchAll(/at-(\d+)/g)].map(([, offset]) => Number(offset));
  const style = { "--hang": `${hangOf(row, widths)}ch` };
  return (
    <>
      <DotCell refusal={canBreak ? "" : undefined} />
      <td class="number" data-line={String(row.sourceLine ?? "").padStart(widths.number)} />
      <td class="code" style={style}>
        {pythonLine(row, marked)}
      </td>
      {row.note && (
        <td class="note" style={style}>
          {row.note}
        </td>
      )}
    </>
  );
}

function otherCells(
  row: Exclude<PythonRow, PythonLineRow>,
  { pieces }: ExploreReport,
  widths: Widths,
): JSX.Element {
  if (row.kind === "heading") return <HeadingCell piece={pieces[row.piece] as Piece} />;
  if (row.kind === "fold")
    return <FoldButton words={foldWords(row)} isOpen={row.isOpen} indent={indentOf(row, widths)} />;
  return (
    <td>
      <Prose text={row.text} />
    </td>
  );
}

export function gridRowsOf(outcome: Outcome, all: PythonRow[], widths: Widths): Rows {
  const { doc, report } = outcome;
  const splittable = new Set(
    report.points.filter((point) => point.splittable).map(({ offset }) => offset),
  );
  const broken = brokenOffsets(report);
  // As for a break on a source line, the statement's own call is preferred to what follows it.
  const breakFor = ({ instructions, spans }: PythonLineRow): number | undefined =>
    instructions.map(({ offset }) => offset).find((offset) => broken.has(offset)) ??
    spans.flatMap(({ offsets }) => offsets).find((offset) => splittable.has(offset));
  const takesBreaks = ({ piece }: PythonLineRow): boolean => piece === undefined && !report.log;
  const canBreak = (row: PythonLineRow): boolean => takesBreaks(row) && breakFor(row) !== undefined;
  return {
    tops: topsOf(all.length, (index) => linesOfRow(all[index] as PythonRow, report, widths)),
    focusOf(index, within) {
      const row = all[index];
      return row?.kind === "line" ? focusOfLine(report.python, row, within) : undefined;
    },
    rowOf: ({ python, piece, start }) =>
      all.findIndex(
        (row) =>
          row.kind === "line" &&
          python === report.python &&
          row.piece === piece &&
          row.instructions.some((one) => one.start === start),
      ),
    draw(index, look) {
      const row = all[index] as PythonRow;
      if (row.kind !== "line") return otherCells(row, report, widths);
      return lineCells({ row, widths, look, canBreak: canBreak(row) });
    },
    signatureOf(index) {
      const row = all[index];
      if (row?.kind !== "line") return undefined;
      return JSON.stringify([row.text, row.spans, row.sourceLine, row.note, canBreak(row), widths]);
    },
    act(index, focus) {
      const row = all[index];
      if (row?.kind === "fold") foldsOf(doc).set([row.key], !row.isOpen);
      if (row?.kind !== "line" || !takesBreaks(row)) return;
      const pointed = row.instructions.find(
        (one) => isCodeFocus(focus) && one.start === focus.start && endOf(one) === focus.end,
      );
      const offset = pointed?.offset ?? breakFor(row);
      if (offset !== undefined) toggleInstruction(outcome, offset);
    },
  };
}
