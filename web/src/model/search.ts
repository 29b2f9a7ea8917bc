// Finding things in lists.
import { diffArrays } from "diff";

/** The first index below `length` that passes, or `length`. All after one that passes must pass. */
export function firstPassing(length: number, passes: (index: number) => boolean): number {
  let low = 0;
  for (let high = length; low < high; ) {
    const middle = (low + high) >> 1;
    if (passes(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** For each of `after`, the index of its like in `before`. */
export function matchUp(before: string[], after: string[]): (number | undefined)[] {
  const changes = diffArrays(before, after, { maxEditLength: 1500 }) ?? [];
  const matches: (number | undefined)[] = [];
  let at = 0;
  for (const { added, removed, count } of changes) {
    for (let nth = 0; nth < count && !removed; nth++) matches.push(added ? undefined : at + nth);
    if (!added) at += count;
  }
  return matches;
}

/** Cuts a list into runs. `joins` says whether an item belongs with the one before it. */
export function runsOf<Item>(items: Item[], joins: (last: Item, item: Item) => boolean): Item[][] {
  const runs: Item[][] = [];
  for (const item of items) {
    const run = runs.at(-1);
    if (run && joins(run.at(-1) as Item, item)) run.push(item);
    else runs.push([item]);
  }
  return runs;
}

export const toggled = <Item>(items: Item[], item: Item): Item[] =>
  items.includes(item) ? items.filter((one) => one !== item) : [...items, item];
