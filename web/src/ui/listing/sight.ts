// Which rows of a grid are in sight, and bringing one there. `tops` gives each row's first line.
import type { RefObject } from "preact";
import { useContext, useLayoutEffect, useRef, useState } from "preact/hooks";
import { firstPassing } from "../../model/search";
import { isPhone, lineHeight } from "./metrics";
import { ViewportContext } from "./Scroller";

const MOST_DRAWN_WHOLE = 250;
const SPARE_LINES = 10;
// The first is for the heading that sticks to the top.
const LINES_ABOVE = 2.5;
const LINES_BELOW = 1;

type Box = RefObject<HTMLElement | null>;

/** The rows to draw: all of a short list, and of a long one those in sight and a few more. */
export function useDrawnRows(box: Box, tops: number[]): { first: number; end: number } {
  const { sight, drawsAll } = useContext(ViewportContext);
  const [start, setStart] = useState(0);
  const count = tops.length - 1;
  const seen = count > MOST_DRAWN_WHOLE && !drawsAll.value ? sight.value : undefined;
  useLayoutEffect(() => {
    if (seen) setStart(box.current?.offsetTop ?? 0);
  }, [seen, tops]);
  if (!seen) return { first: 0, end: count };
  const lineAt = (pixels: number): number => (pixels - start) / lineHeight.value;
  const rowAt = (line: number): number => firstPassing(count, (row) => (tops[row] ?? 0) >= line);
  return {
    first: rowAt(lineAt(seen.top) - SPARE_LINES),
    end: rowAt(lineAt(seen.top + seen.height) + SPARE_LINES),
  };
}

export interface Sought {
  row: number;
  /** How many rows after it should be in sight too. */
  following?: number;
  /** Whether it goes to the top even if it is in sight. */
  isFirst?: boolean;
  /** Whether it is the chosen instruction itself, to which a phone's whole page scrolls. */
  isChosen?: boolean;
}

function scrollFor(box: HTMLElement, tops: number[], sought: Sought): number | undefined {
  const { scrollTop, clientHeight } = box.closest(".scroller") as Element;
  const { row, following = 0, isFirst } = sought;
  const pixelsAt = (index: number, margin: number): number =>
    box.offsetTop + ((tops[Math.min(index, tops.length - 1)] ?? 0) + margin) * lineHeight.peek();
  // A row that is wholly in sight stays where it is, so that it cannot move between two clicks.
  const isInSight =
    pixelsAt(row, box.closest(".listing") ? 1 - LINES_ABOVE : 0) >= scrollTop - 1 &&
    pixelsAt(row + following + 1, 0) <= scrollTop + clientHeight + 1;
  const atTop = pixelsAt(row, box.closest(".listing") ? -LINES_ABOVE : -1);
  const atFoot = pixelsAt(row + following + 1, LINES_BELOW) - clientHeight;
  if (isFirst) return atTop;
  if (isInSight) return undefined;
  const isNear = atTop > scrollTop - clientHeight && atFoot < scrollTop + clientHeight;
  if (!isNear && !following) return Math.min(atTop, (atTop + atFoot) / 2);
  return atTop < scrollTop ? atTop : Math.min(atTop, atFoot);
}

/** The lower half of a phone is for the inspector or the stepper, which lie over the page. */
function scrollPageTo(box: HTMLElement, line: number): void {
  const top = box.getBoundingClientRect().top + line * lineHeight.peek();
  const foot = innerHeight / 2 - 2 * lineHeight.peek();
  if (top < 0 || top > foot) scrollBy({ top: top - (2 * foot) / 3 });
}

/** Brings a row into sight once for each new `wish`. If there is no such row yet, it waits for one. */
export function useReveal(
  box: Box,
  tops: number[],
  wish: unknown,
  seek: () => Sought | undefined,
): void {
  const { scrollTo } = useContext(ViewportContext);
  const granted = useRef<unknown>(undefined);
  useLayoutEffect(() => {
    if (!wish || wish === granted.current) return;
    // By the next frame, the rows have the heights that suit the pane's real width.
    const frame = requestAnimationFrame(() => {
      const sought = seek();
      if (!sought || sought.row < 0 || !box.current) return;
      granted.current = wish;
      const top = scrollFor(box.current, tops, sought);
      if (top !== undefined) scrollTo(top);
      if (sought.isChosen && isPhone.peek() && box.current.closest(".listing"))
        scrollPageTo(box.current, tops[sought.row] ?? 0);
    });
    return () => cancelAnimationFrame(frame);
  }, [wish, tops]);
}
