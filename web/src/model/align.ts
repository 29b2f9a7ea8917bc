// Lays the original and the rewritten instructions out row by row.
import { diffArrays } from "diff";
import type { ExceptionRange, ExploreReport, Instruction, Listing } from "../../../wasm/report";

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

export type Cell =
  | CodeCell
  | { kind: "heading"; piece: number }
  | { kind: "fold"; key: string; count: number }
  /** A prefix or cache of the instruction. */
  | { kind: "unit"; of: CodeCell; offset: number; bytes: string }
  /** It stands above the first instruction that the range covers. */
  | { kind: "range"; of: CodeCell; range: ExceptionRange }
  /** `ghost` recalls an original instruction that stands in another row. */
  | { kind: "gap"; ghost?: Instruction; isLong?: boolean };

export const GAP: Cell = { kind: "gap" };
const LEAST_FOLDED = 3;
const LONG_GAP = 10;

export const spelling = ({ op, meaning, arg, target }: Instruction): string =>
  target === undefined ? `${op} ${meaning || (arg ?? "")}` : op;

/** For each of `after`, the index of its like in `before`. */
export function matchUp<Item>(before: Item[], after: Item[]): (number | undefined)[] {
  const matches: (number | undefined)[] = [];
  let at = 0;
  for (const { added, removed, count } of diffArrays(before, after, { maxEditLength: 1500 }) ??
    []) {
    for (let nth = 0; nth < count && !removed; nth++) matches.push(added ? undefined : at + nth);
    if (!added) at += count;
  }
  return matches;
}

// A log or edited text gives no origins, so they are guessed by comparing.
function rewrittenCells({ original, pieces, log, assemblyFaults }: ExploreReport): CodeCell[] {
  const cells = pieces.flatMap((listing, piece) =>
    listing.instructions.map(
      (instruction): CodeCell => ({
        kind: "code",
        listing,
        piece,
        instruction,
        origin: instruction.origin,
        mark: "same",
      }),
    ),
  );
  if (original && (log || assemblyFaults) && cells.every(({ origin }) => origin === undefined)) {
    const key = (one: Instruction): string => spelling(one) + (log ? "" : `@${one.position[0]}`);
    const matches = matchUp(
      original.instructions.map(key),
      cells.map(({ instruction }) => key(instruction)),
    );
    cells.forEach((cell, index) => {
      cell.origin = original.instructions[matches[index] ?? -1]?.offset;
    });
  }
  const opAt = new Map(original?.instructions.map(({ offset, op }) => [offset, op]));
  for (const cell of cells) {
    const { role, op, depth } = cell.instruction;
    const isChanged = role !== undefined || op !== opAt.get(cell.origin ?? -1);
    cell.mark =
      depth === null
        ? "unreachable"
        : cell.origin === undefined
          ? "added"
          : isChanged
            ? "changed"
            : "same";
  }
  return cells;
}

/** The most cells whose origins ascend: those that can stand beside their originals. */
function inOriginalOrder(cells: CodeCell[]): Set<CodeCell> {
  type Chain = { cell: CodeCell; origin: number; before: Chain | undefined };
  const ends: Chain[] = [];
  for (const cell of cells) {
    if (cell.origin === undefined) continue;
    let low = 0;
    for (let high = ends.length; low < high; ) {
      const middle = (low + high) >> 1;
      if ((ends[middle] as Chain).origin < cell.origin) low = middle + 1;
      else high = middle;
    }
    const rival = ends[low];
    if (rival?.origin !== cell.origin || rival.before !== ends[low - 1])
      ends[low] = { cell, origin: cell.origin, before: ends[low - 1] };
  }
  const chosen = new Set<CodeCell>();
  for (let chain = ends.at(-1); chain; chain = chain.before) chosen.add(chain.cell);
  return chosen;
}

function originalCells({ original, pieces }: ExploreReport, rewritten: CodeCell[]): CodeCell[] {
  const kept = new Set(rewritten.map(({ origin }) => origin));
  return (original?.instructions ?? []).map((instruction) => ({
    kind: "code",
    listing: original as Listing,
    piece: undefined,
    instruction,
    origin: instruction.offset,
    mark:
      instruction.depth === null
        ? "unreachable"
        : kept.has(instruction.offset) || !pieces.length
          ? "same"
          : "removed",
  }));
}

/** The original could seem to end where a long hand-over begins. */
function markLongGaps(rows: [Cell, Cell][]): void {
  let length = 0;
  rows.forEach(([cell], index) => {
    const first = rows[index - length]?.[0];
    if (cell.kind !== "gap" && length >= LONG_GAP && first?.kind === "gap") first.isLong = true;
    length = cell.kind === "gap" ? length + 1 : 0;
  });
}

/** Rows of [original, rewritten]. Each original instruction stands once, in its own order. */
export function alignByOrigin(report: ExploreReport): [Cell, Cell][] {
  const right = rewrittenCells(report);
  const left = originalCells(report, right);
  const beside = inOriginalOrder(right);
  const byOffset = new Map(left.map(({ instruction }) => [instruction.offset, instruction]));
  const rows: [Cell, Cell][] = [];
  let next = 0;
  const passOriginalsBefore = (origin: number): void => {
    for (let cell = left[next]; cell && cell.instruction.offset < origin; cell = left[++next])
      rows.push([cell, GAP]);
  };
  right.forEach((cell, index) => {
    const previous = right[index - 1];
    if (cell.piece !== previous?.piece)
      rows.push([{ kind: "gap" }, { kind: "heading", piece: cell.piece ?? 0 }]);
    if (beside.has(cell)) passOriginalsBefore(cell.origin ?? 0);
    const ghost = cell.origin === previous?.origin ? undefined : byOffset.get(cell.origin ?? -1);
    rows.push([beside.has(cell) ? (left[next++] ?? GAP) : { kind: "gap", ghost }, cell]);
  });
  passOriginalsBefore(Number.POSITIVE_INFINITY);
  markLongGaps(rows);
  return rows;
}

const isUnreachable = (cell: Cell): boolean => cell.kind === "code" && cell.mark === "unreachable";

/** Each row is one cell for each listing. `opened` holds the keys of folds that the user opened. */
export function foldUnreachable(rows: Cell[][], opened: ReadonlySet<string>): Cell[][] {
  const folded: Cell[][] = [];
  const canFold = (row?: Cell[]): boolean =>
    Boolean(
      row?.some(isUnreachable) && row.every((cell) => isUnreachable(cell) || cell.kind === "gap"),
    );
  for (let first = 0, end = 0; first < rows.length; first = Math.max(end, first + 1)) {
    for (end = first; canFold(rows[end]); ) end++;
    const run = rows.slice(first, Math.max(end, first + 1));
    const lead = run[0]?.find(isUnreachable) as CodeCell | undefined;
    const key = `${lead?.piece}:${lead?.instruction.offset}`;
    const summary = (_: Cell, side: number): Cell => {
      const count = run.filter((row) => row[side]?.kind === "code").length;
      return count ? { kind: "fold", key, count } : GAP;
    };
    if (run.length >= LEAST_FOLDED && !opened.has(key)) folded.push(run[0]?.map(summary) ?? []);
    else for (const row of run) folded.push(row);
  }
  return folded;
}

function unitsOf(cell: CodeCell): [Cell[], Cell[]] {
  const { start, offset, bytes } = cell.instruction;
  const units = (bytes.match(/.{4}/g) ?? []).map(
    (unit, nth): Cell => ({ kind: "unit", of: cell, offset: start + 2 * nth, bytes: unit }),
  );
  return [units.slice(0, (offset - start) / 2), units.slice((offset - start) / 2 + 1)];
}

export function across(lists: Cell[][]): Cell[][] {
  return Array.from({ length: Math.max(...lists.map(({ length }) => length)) }, (_, nth) =>
    lists.map((list) => list[nth] ?? GAP),
  );
}

/** Adds a row for each exception range and, with `units`, for each EXTENDED_ARG and cache. */
export function withDetails(rows: Cell[][], units: boolean): Cell[][] {
  const starts = new Map<Listing, Map<number, ExceptionRange>>();
  const around = (cell: Cell): [Cell[], Cell[]] => {
    if (cell.kind !== "code") return [[], []];
    const { listing, instruction } = cell;
    if (!starts.has(listing))
      starts.set(listing, new Map(listing.exceptionTable.map((range) => [range.start, range])));
    const range = starts.get(listing)?.get(instruction.start);
    const [before, after] = units ? unitsOf(cell) : [[], []];
    return [range ? [{ kind: "range", of: cell, range }, ...before] : before, after];
  };
  return rows.flatMap((row) => {
    const details = row.map(around);
    if (details.every(([before, after]) => !before.length && !after.length)) return [row];
    return [
      ...across(details.map(([before]) => before)),
      row,
      ...across(details.map(([, after]) => after)),
    ];
  });
}
