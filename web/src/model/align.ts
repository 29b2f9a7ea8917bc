// Lays the original and the rewritten instructions out row by row.
import type { ExploreReport, Instruction, Listing } from "../../../wasm/report";
import { across, type Cell, type CodeCell, GAP, type Mark, type Pair, spelling } from "./cells";
import { isOnSidePath } from "./paths";
import { firstPassing, matchUp, runsOf } from "./search";

function cellsOf(listing: Listing, piece: number | undefined): CodeCell[] {
  return listing.instructions.map((instruction) => ({
    kind: "code",
    listing,
    piece,
    instruction,
    origin: piece === undefined ? instruction.offset : instruction.origin,
    mark: "same",
  }));
}

/** Edited text gives no origins, so they are found by comparing. */
function guessOrigins(original: Listing, cells: CodeCell[]): void {
  const key = (one: Instruction): string => `${spelling(one)}@${one.position[0]}`;
  const matches = matchUp(
    original.instructions.map(key),
    cells.map(({ instruction }) => key(instruction)),
  );
  cells.forEach((cell, index) => {
    cell.origin = original.instructions[matches[index] ?? -1]?.offset;
  });
}

function rewrittenMark({ instruction, origin }: CodeCell, originalOp: string | undefined): Mark {
  if (instruction.depth === null) return "unreachable";
  if (origin === undefined) return "added";
  return instruction.role !== undefined || instruction.op !== originalOp ? "changed" : "same";
}

function rewrittenCells({ original, pieces, assemblyFaults }: ExploreReport): CodeCell[] {
  const cells = pieces.flatMap(cellsOf);
  if (original && assemblyFaults && cells.every(({ origin }) => origin === undefined))
    guessOrigins(original, cells);
  const opAt = new Map(original?.instructions.map(({ offset, op }) => [offset, op]));
  for (const cell of cells) cell.mark = rewrittenMark(cell, opAt.get(cell.origin ?? -1));
  return cells;
}

// TorchDynamo removes nothing: what its code lacks is in the graph, or in a resume function.
function originalCells(report: ExploreReport, rewritten: CodeCell[]): CodeCell[] {
  const cells = report.original ? cellsOf(report.original, undefined) : [];
  const kept = new Set(rewritten.map(({ origin }) => origin));
  const canLose = report.pieces.length > 0 && !report.log;
  for (const cell of cells) {
    if (cell.instruction.depth === null) cell.mark = "unreachable";
    else if (canLose && !kept.has(cell.origin)) cell.mark = "removed";
  }
  return cells;
}

/** The most cells whose origins ascend: those that can stand beside their originals. */
function inOriginalOrder(cells: CodeCell[]): Set<CodeCell> {
  type Chain = { cell: CodeCell; origin: number; before: Chain | undefined };
  // For each length, the chain of that length which ends on the lowest origin.
  const chains: Chain[] = [];
  for (const cell of cells) {
    const { origin } = cell;
    if (origin === undefined) continue;
    const length = firstPassing(chains.length, (nth) => (chains[nth] as Chain).origin >= origin);
    const rival = chains[length];
    const before = chains[length - 1];
    if (rival?.origin !== origin || rival.before !== before)
      chains[length] = { cell, origin, before };
  }
  const chosen = new Set<CodeCell>();
  for (let chain = chains.at(-1); chain; chain = chain.before) chosen.add(chain.cell);
  return chosen;
}

/** An original stands beside the copy that usually runs, and not one that is kept for exceptions. */
function withoutSideCopies(cells: CodeCell[], report: ExploreReport): CodeCell[] {
  const usual = new Set(
    cells.filter((cell) => !isOnSidePath(cell, report)).map(({ origin }) => origin),
  );
  return cells.filter((cell) => !isOnSidePath(cell, report) || !usual.has(cell.origin));
}

/** Each original instruction stands once, in its own order. */
function align(report: ExploreReport): Pair[] {
  const right = rewrittenCells(report);
  const left = originalCells(report, right);
  const beside = inOriginalOrder(withoutSideCopies(right, report));
  const byOffset = new Map(left.map(({ instruction }) => [instruction.offset, instruction]));
  const rows: Pair[] = [];
  let next = 0;
  const passOriginalsBefore = (origin: number): void => {
    for (let cell = left[next]; cell && cell.instruction.offset < origin; cell = left[++next])
      rows.push([cell, GAP]);
  };
  right.forEach((cell, index) => {
    const previous = right[index - 1];
    if (cell.piece !== previous?.piece)
      rows.push([GAP, { kind: "heading", piece: cell.piece ?? 0 }]);
    if (beside.has(cell)) passOriginalsBefore(cell.origin ?? 0);
    const ghost = cell.origin === previous?.origin ? undefined : byOffset.get(cell.origin ?? -1);
    rows.push([beside.has(cell) ? (left[next++] ?? GAP) : { kind: "gap", ghost }, cell]);
  });
  passOriginalsBefore(Number.POSITIVE_INFINITY);
  return rows;
}

const alignments = new WeakMap<ExploreReport, Pair[]>();

export function alignByOrigin(report: ExploreReport): Pair[] {
  const rows = alignments.get(report) ?? align(report);
  alignments.set(report, rows);
  return rows;
}

const isBlank = (cell: Cell): boolean => cell.kind === "gap" && !cell.ghost;
const isLone = ([left, right]: Pair): boolean =>
  right.kind !== "heading" && (isBlank(left) || isBlank(right));

/** Puts rows that only the original has beside those that only the rewritten code has. */
export function closeHoles(rows: Pair[]): Cell[][] {
  return runsOf(rows, (last, row) => isLone(last) && isLone(row)).flatMap((run) => {
    if (run.length === 1) return run;
    const side = (index: 0 | 1): Cell[] =>
      run.map((row) => row[index]).filter((cell) => !isBlank(cell));
    return across([side(0), side(1)]);
  });
}
