// Where jump arrows and exception ranges go, in rows and lanes.
import type { ExceptionRange, Listing } from "../../../wasm/report";
import type { Cell } from "./align";

const MOST_LANES = 6;

export interface Arrow {
  from: number;
  to: number;
  lane: number;
  /** For an exception range, which covers the rows from `from` to `last`. */
  range?: ExceptionRange;
  last: number;
}

/** The row of the last instruction that starts at or before the offset. */
function rowFinder(cells: Cell[]): Map<Listing, (offset: number) => number> {
  const starts = new Map<Listing, [number, number][]>();
  cells.forEach((cell, row) => {
    if (cell.kind === "code")
      (starts.get(cell.listing) ?? starts.set(cell.listing, []).get(cell.listing))?.push([
        cell.instruction.start,
        row,
      ]);
  });
  const find =
    (known: [number, number][]) =>
    (offset: number): number => {
      let low = 0;
      for (let high = known.length - 1; low < high; ) {
        const middle = (low + high + 1) >> 1;
        if ((known[middle]?.[0] ?? 0) <= offset) low = middle;
        else high = middle - 1;
      }
      return known[low]?.[1] ?? 0;
    };
  return new Map([...starts].map(([listing, known]) => [listing, find(known)]));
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

export function arrowsFor(cells: Cell[]): Arrow[] {
  const finders = rowFinder(cells);
  const jumps = cells.flatMap((cell, from): Arrow[] => {
    if (cell.kind !== "code" || cell.instruction.target === undefined) return [];
    return [
      {
        from,
        last: from,
        to: finders.get(cell.listing)?.(cell.instruction.target) ?? from,
        lane: 0,
      },
    ];
  });
  const ranges = cells.flatMap((cell, from): Arrow[] => {
    const rowOf = cell.kind === "range" && finders.get(cell.of.listing);
    return rowOf
      ? [
          {
            from,
            last: rowOf(cell.range.end - 1),
            to: rowOf(cell.range.target),
            lane: 0,
            range: cell.range,
          },
        ]
      : [];
  });
  return assignLanes([...jumps, ...ranges]);
}

export const crosses = (arrow: Arrow, first: number, end: number): boolean =>
  top(arrow) < end && bottom(arrow) >= first;
