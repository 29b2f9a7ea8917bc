// The rows that stand around an instruction: exception ranges, prefixes, caches and a log's gaps.
import type { Listing } from "../../../wasm/report";
import { across, type Cell, type CodeCell } from "./cells";

interface Around {
  before: Cell[];
  after: Cell[];
}

const NOTHING: Around = { before: [], after: [] };

function unitsOf(cell: CodeCell): Around {
  const { start, offset, bytes } = cell.instruction;
  const units = (bytes.match(/.{4}/g) ?? []).map(
    (unit, nth): Cell => ({ kind: "unit", of: cell, offset: start + 2 * nth, bytes: unit }),
  );
  const prefixes = (offset - start) / 2;
  return { before: units.slice(0, prefixes), after: units.slice(prefixes + 1) };
}

/** Finds what stands around each cell, and remembers what it worked out for a listing. */
function surroundings(showsUnits: boolean): (cell: Cell) => Around {
  const indexOf = ({ exceptionTable, gaps = [], instructions }: Listing) => ({
    ranges: new Map(exceptionTable.map((range) => [range.start, range])),
    afterGaps: new Set(gaps.map((gap) => instructions.find(({ start }) => start >= gap.start))),
  });
  const indexes = new Map<Listing, ReturnType<typeof indexOf>>();
  return (cell) => {
    if (cell.kind !== "code") return NOTHING;
    const { listing, instruction } = cell;
    const index = indexes.get(listing) ?? indexOf(listing);
    indexes.set(listing, index);
    const { before, after } = showsUnits ? unitsOf(cell) : { before: [], after: [] };
    const range = index.ranges.get(instruction.start);
    if (range) before.unshift({ kind: "range", of: cell, range });
    if (index.afterGaps.has(instruction)) before.unshift({ kind: "missing" });
    // A gap with no instruction after it is at the end.
    if (index.afterGaps.has(undefined) && instruction === listing.instructions.at(-1))
      after.push({ kind: "missing" });
    return { before, after };
  };
}

/** Each row has one cell for each listing. Units are EXTENDED_ARGs and caches. */
export function withDetails(rows: Cell[][], showsUnits: boolean): Cell[][] {
  const around = surroundings(showsUnits);
  return rows.flatMap((row) => {
    const details = row.map(around);
    if (details.every(({ before, after }) => !before.length && !after.length)) return [row];
    return [
      ...across(details.map(({ before }) => before)),
      row,
      ...across(details.map(({ after }) => after)),
    ];
  });
}
