// A listing made ready to draw: the text of each row, the widths of its columns, and how tall each
// row must be for nothing to be cut off. Widths are in characters, and heights in lines.
import type { ExceptionRange, ExploreReport, Instruction, Piece } from "../../../wasm/report";
import type { Annotations } from "./annotations";
import type { Cell, CodeCell, FoldCell } from "./cells";
import { type Arrow, arrowsFor } from "./gutter";
import { handlerWords, pieceWords } from "./words";
import { linesFor, linesForProse, MOST_LINES, PROSE_WIDTH, topsOf } from "./wrap";

export interface CodeText {
  op: string;
  operand: string;
  isSpecialised: boolean;
  /** Why it is there, or what is wrong with it. */
  note: string;
  isFault: boolean;
  count: number | undefined;
  uncounted: string | undefined;
  repeatsLine: boolean;
}

export interface Widths {
  gutter: number;
  line: number;
  offset: number;
  count: number;
  depth: number;
  /** All that stands before an instruction's name. */
  lead: number;
}

export interface Sheet {
  report: ExploreReport;
  cells: Cell[];
  /** For each row that is an instruction. */
  texts: (CodeText | undefined)[];
  arrows: Arrow[];
  widths: Widths;
  hasDots: boolean;
  showsBytes: boolean;
  /** Of the whole row. */
  room: number;
  tops: number[];
}

export interface SheetRequest {
  report: ExploreReport;
  cells: Cell[];
  side: "original" | "rewritten";
  room: number;
  /** Of the last run, on whichever version. */
  annotations: Annotations | undefined;
}

export const DITTO = "″";
// These agree with styles/listing.css.
const DOT = 2;
const SIGN = 1.5;
const BYTES = 6.5;
const DEPTH = 4.5;
const MARGIN = 1;
const FOLD_ARROW = 2;
const NOTE_GAP = 2;

export function operandOf({ arg, meaning }: Instruction): string {
  return meaning ? `${arg} (${meaning})` : String(arg ?? "");
}

export const countWords = (count: number): string => `×${count.toLocaleString("en")}`;

export const ghostWords = (ghost: Instruction): string =>
  `${ghost.op} ${operandOf(ghost)}`.trimEnd();

export const rangeWords = (range: ExceptionRange): string =>
  `${range.start}–${range.end} ${handlerWords(range)}`;

export const foldWords = ({ words, reason, held }: FoldCell): string =>
  reason === "generated" || reason === "exceptional" ? `${words} (${held.length})` : words;

function textOf(cell: CodeCell, above: CodeCell | undefined, known?: Annotations): CodeText {
  const { instruction, listing, piece } = cell;
  const { purpose = "", offset } = instruction;
  const annotation = known?.at(piece, offset);
  const specialised = annotation?.specialised ?? instruction.specialised;
  const fault = listing.faults.find((one) => one.offset === offset);
  const reason = purpose && purpose === above?.instruction.purpose ? DITTO : purpose;
  return {
    op: specialised ?? instruction.op,
    operand: operandOf(instruction),
    isSpecialised: specialised !== undefined,
    note: fault ? `⚠ ${fault.cause}` : (annotation?.sentence ?? reason),
    isFault: fault !== undefined,
    count: annotation?.count,
    uncounted: annotation?.uncounted,
    repeatsLine: instruction.position[0] === above?.instruction.position[0],
  };
}

function textsOf(cells: Cell[], known: Annotations | undefined): Sheet["texts"] {
  let above: CodeCell | undefined;
  return cells.map((cell) => {
    if (cell.kind === "fold" || cell.kind === "heading") above = undefined;
    if (cell.kind !== "code") return undefined;
    const text = textOf(cell, above, known);
    above = cell;
    return text;
  });
}

function widthsOf(sheet: Omit<Sheet, "widths" | "tops">): Widths {
  let [line, offset, count] = [0, 0, -1];
  sheet.cells.forEach((cell, row) => {
    if (cell.kind !== "code") return;
    line = Math.max(line, cell.instruction.position[0] ?? 0);
    offset = Math.max(offset, cell.instruction.start + cell.instruction.bytes.length / 2);
    count = Math.max(count, sheet.texts[row]?.count ?? -1);
  });
  const widths = {
    gutter: 1 + sheet.arrows.reduce((most, { lane }) => Math.max(most, lane + 1), 0),
    line: Math.max(2, String(line).length),
    offset: 1 + Math.max(2, String(offset).length),
    count: count < 0 ? 0 : 1 + countWords(count).length,
    depth: sheet.report.log ? DEPTH : 0,
  };
  const marks = (sheet.hasDots ? DOT : 0) + SIGN + (sheet.showsBytes ? BYTES : 0);
  const numbers = widths.line + widths.offset + widths.count + widths.depth;
  return { ...widths, lead: widths.gutter + marks + numbers + MARGIN };
}

const roomForText = ({ room, widths }: Sheet): number => room - widths.lead - MARGIN;

export function isNoteBelow({ op, operand, note }: CodeText, sheet: Sheet): boolean {
  const wanted = op.length + 1 + operand.length + NOTE_GAP + note.length * PROSE_WIDTH;
  return note !== "" && note !== DITTO && wanted > roomForText(sheet);
}

function linesOfCode(text: CodeText, sheet: Sheet): number {
  const room = roomForText(sheet);
  const lines = Math.min(MOST_LINES, linesFor(`${text.op} ${text.operand}`.trimEnd(), room));
  return isNoteBelow(text, sheet) ? lines + linesForProse(text.note, room) : lines;
}

export const linesOfHeading = (piece: Piece, room: number): number =>
  linesFor(`${piece.name} ${pieceWords(piece)}`.trimEnd(), room - 3 * MARGIN);

function linesAt(sheet: Sheet, row: number): number {
  const cell = sheet.cells[row];
  const text = sheet.texts[row];
  const room = sheet.room - sheet.widths.gutter - 2 * MARGIN;
  if (text) return linesOfCode(text, sheet);
  if (cell?.kind === "heading")
    return linesOfHeading(sheet.report.pieces[cell.piece] as Piece, sheet.room);
  if (cell?.kind === "fold") return linesForProse(foldWords(cell), room - FOLD_ARROW);
  if (cell?.kind === "range") return linesFor(rangeWords(cell.range), room);
  if (cell?.kind === "gap" && cell.ghost)
    return Math.min(MOST_LINES, linesFor(ghostWords(cell.ghost), roomForText(sheet)));
  return 1;
}

/** The listings have the same number of rows, and each row gets the same height in all of them. */
export function sheetsFor(requests: SheetRequest[], showsBytes: boolean): Sheet[] {
  const sheets = requests.map(({ report, cells, side, room, annotations }): Sheet => {
    const known = annotations?.python === report.python ? annotations : undefined;
    const hasDots = side === "original" && !report.log;
    const texts = textsOf(cells, known);
    const draft = { report, cells, texts, room, hasDots, showsBytes, arrows: arrowsFor(cells) };
    return { ...draft, widths: widthsOf(draft), tops: [] };
  });
  const tops = topsOf(requests[0]?.cells.length ?? 0, (row) =>
    sheets.reduce((most, sheet) => Math.max(most, linesAt(sheet, row)), 1),
  );
  return sheets.map((sheet) => ({ ...sheet, tops }));
}
