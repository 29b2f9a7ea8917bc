// Where jump arrows and exception ranges go, in rows and lanes.
import type { ExceptionRange, Listing } from "../../../wasm/report";
import { type Cell, codeIn } from "./cells";
import { firstPassing } from "./search";

const MOST_LANES = 6;

export interface Arrow {
  from: number;
  to: number;
  lane: number;
  /** For an exception range, which covers the rows from `from` to `last`. */
  range?: ExceptionRange;
  last: number;
}

/** For one listing: where each of its instructions starts, and the row that shows or hides it. */
interface Places {
  starts: number[];
  rows: number[];
}

function placesOf(cells: Cell[]): Map<Listing, Places> {
  const places = new Map<Listing, Places>();
  cells.forEach((cell, row) => {
    for (const { listing, instruction } of codeIn(cell)) {
      const known = places.get(listing) ?? { starts: [], rows: [] };
      places.set(listing, known);
      known.starts.push(instruction.start);
      known.rows.push(row);
    }
  });
  return places;
}

function rowAt({ starts, rows }: Places, offset: number): number {
  const after = firstPassing(starts.length, (nth) => (starts[nth] as number) > offset);
  return rows[Math.max(0, after - 1)] as number;
}

const top = ({ from, to }: Arrow): number => Math.min(from, to);
const bottom = ({ last, to }: Arrow): number => Math.max(last, to);

// Each takes the first lane that is free by the time it starts; a crowd shares the last one.
function assignLanes(arrows: Arrow[]): Arrow[] {
  const busyUntil: number[] = Array(MOST_LANES).fill(-1);
  for (const arrow of arrows.sort((a, b) => bottom(a) - bottom(b) || top(b) - top(a))) {
    const free = busyUntil.findIndex((row) => row < top(arrow));
    arrow.lane = free < 0 ? MOST_LANES - 1 : free;
    busyUntil[arrow.lane] = bottom(arrow);
  }
  return arrows;
}

function arrowsOf(
  listing: Listing,
  places: Places,
  headings: Map<ExceptionRange, number>,
): Arrow[] {
  const jumps = listing.instructions.flatMap(({ start, target }): Arrow[] => {
    if (target === undefined) return [];
    const from = rowAt(places, start);
    return [{ from, last: from, to: rowAt(places, target), lane: 0 }];
  });
  const ranges = listing.exceptionTable.map((range) => ({
    from: headings.get(range) ?? rowAt(places, range.start),
    last: rowAt(places, range.end - 1),
    to: rowAt(places, range.target),
    lane: 0,
    range,
  }));
  return [...jumps, ...ranges];
}

/** Folds make arrows coincide, and one that stays within a fold is not drawn. */
export function arrowsFor(cells: Cell[]): Arrow[] {
  const headings = new Map<ExceptionRange, number>();
  cells.forEach((cell, row) => {
    if (cell.kind === "range") headings.set(cell.range, row);
  });
  const arrows = [...placesOf(cells)]
    .flatMap(([listing, places]) => arrowsOf(listing, places, headings))
    .filter((arrow) => top(arrow) < bottom(arrow) || cells[arrow.from]?.kind !== "fold");
  return assignLanes([...new Map(arrows.map((arrow) => [arrowKey(arrow), arrow])).values()]);
}

export const arrowKey = ({ from, last, to, range }: Arrow): string =>
  `${from} ${last} ${to} ${range ? "range" : "jump"}`;

export const crosses = (arrow: Arrow, first: number, end: number): boolean =>
  top(arrow) < end && bottom(arrow) >= first;
