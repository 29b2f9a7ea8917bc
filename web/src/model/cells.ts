// What one row of a listing can hold.
import type { ExceptionRange, Instruction, Listing } from "../../../wasm/report";

export type Mark = "same" | "added" | "changed" | "removed" | "unreachable" | "differs";

export interface CodeCell {
  kind: "code";
  listing: Listing;
  /** Undefined for the original. */
  piece: number | undefined;
  instruction: Instruction;
  origin: number | undefined;
  mark: Mark;
}

/** One line that stands for a run of instructions, or heads them while it is open. */
export interface FoldCell {
  kind: "fold";
  /** It is the same in each version, and stays the same while the source is edited. */
  key: string;
  reason: "generated" | "unchanged" | "unreachable" | "exceptional";
  /** Backticks mark code. */
  words: string;
  held: CodeCell[];
  isOpen: boolean;
}

export type Cell =
  | CodeCell
  | FoldCell
  | { kind: "heading"; piece: number }
  /** A prefix or cache of the instruction. */
  | { kind: "unit"; of: CodeCell; offset: number; bytes: string }
  /** It stands above the first instruction that the range covers. */
  | { kind: "range"; of: CodeCell; range: ExceptionRange }
  /** Instructions that a log leaves out. */
  | { kind: "missing" }
  /** `ghost` recalls an original instruction that stands in another row. */
  | { kind: "gap"; ghost?: Instruction };

/** The original's cell, and the rewritten one beside it. */
export type Pair = [Cell, Cell];

export const GAP: Cell = { kind: "gap" };

export const isCode = (cell: Cell): cell is CodeCell => cell.kind === "code";

/** An instruction without its place, so that the same one elsewhere is spelled alike. */
export const spelling = ({ op, meaning, arg, target }: Instruction): string =>
  target === undefined ? `${op} ${meaning || (arg ?? "")}` : op;

/** From columns to rows. A short column is filled up with gaps. */
export function across(columns: Cell[][]): Cell[][] {
  const length = Math.max(...columns.map((column) => column.length));
  return Array.from({ length }, (_, row) => columns.map((column) => column[row] ?? GAP));
}

/** The instructions that a row shows or hides. */
export function codeIn(cell: Cell): CodeCell[] {
  if (cell.kind === "code") return [cell];
  return cell.kind === "fold" && !cell.isOpen ? cell.held : [];
}
