// What the panes are about, and which part of it they should bring into sight.
import { computed, signal } from "@preact/signals";
import { useMemo, useRef } from "preact/hooks";
import type { ExploreReport } from "../../../../wasm/report";
import { columns } from "../../engine/columns";
import { documentId } from "../../state/store";
import type { Sought } from "./sight";

/** The document and the function. Folds and scrolling start afresh when it changes. */
export const subject = computed(() => {
  const shown = columns.value.find((column) => column.outcome.value);
  return `${documentId.value} ${shown?.outcome.value?.report.function}`;
});

export interface PartWish {
  piece: number;
  /** A click puts the part at the top. A new break only makes sure that its part can be seen. */
  isClicked: boolean;
}

export const clickedPart = signal<PartWish | undefined>(undefined);

const ROWS_OF_A_START = 3;

export const soughtPart = (headingRow: number, { isClicked }: PartWish): Sought => ({
  row: headingRow,
  following: ROWS_OF_A_START,
  isFirst: isClicked,
});

function newPart(report: ExploreReport, before: ExploreReport | undefined): number {
  if (before && report.pieces.length <= before.pieces.length) return -1;
  const known = new Set(before?.pieces.map(({ resume }) => resume?.breakOffset));
  return report.pieces.findIndex(({ resume }) => resume && !known.has(resume.breakOffset));
}

/** The part that was last clicked in the strip, or that the last new break made. */
export function usePartWish(report: ExploreReport): PartWish | undefined {
  const wish = useRef<PartWish | undefined>(undefined);
  const last = useRef({ subject: "", report, clicked: clickedPart.peek() });
  const clicked = clickedPart.value;
  return useMemo(() => {
    const isSameSubject = last.current.subject === subject.peek();
    const piece = newPart(report, isSameSubject ? last.current.report : undefined);
    if (clicked !== last.current.clicked) wish.current = clicked;
    else if (piece >= 0) wish.current = { piece, isClicked: false };
    last.current = { subject: subject.peek(), report, clicked };
    return wish.current;
  }, [report, clicked]);
}
