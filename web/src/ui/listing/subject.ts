// What the panes are about, and which part of it they should bring into sight.
import { computed, signal } from "@preact/signals";
import { useMemo, useRef } from "preact/hooks";
import type { ExploreReport } from "../../../../wasm/report";
import { brokenOffsets } from "../../model/breaks";
import { isCodeFocus } from "../../model/light";
import { type Outcome, perDocument } from "../../state/document";
import type { Sought } from "./sight";

/** The document and the function. Folds and scrolling start afresh when it changes. */
export const subjectOf = perDocument((doc) =>
  computed(() => {
    const shown = doc.columns.value.find((column) => column.outcome.value);
    return `${doc.id.value} ${shown?.outcome.value?.report.function}`;
  }),
);

export interface PartWish {
  piece: number;
  /** Of the break that leads to it, in the original. */
  offset: number;
  /** A click puts the part at the top. A new break only makes sure that it and its part can be seen. */
  isClicked: boolean;
}

export const clickedPartOf = perDocument(() => signal<PartWish | undefined>(undefined));

const ROWS_OF_A_START = 3;

/** A row that the listing lacks is below 0. The break's comes first, if there is no room for both. */
export function soughtPart({ isClicked }: PartWish, headingRow: number, breakRow: number): Sought {
  if (headingRow >= 0 && (isClicked || breakRow < 0))
    return { row: headingRow, following: ROWS_OF_A_START, isFirst: isClicked };
  return { row: breakRow, following: Math.max(0, headingRow - breakRow) + ROWS_OF_A_START };
}

function newPart(report: ExploreReport, before: ExploreReport | undefined): PartWish | undefined {
  if (before && report.pieces.length <= before.pieces.length) return undefined;
  const known = new Set(before?.pieces.map(({ resume }) => resume?.breakOffset));
  const piece = report.pieces.findIndex(({ resume }) => resume && !known.has(resume.breakOffset));
  // In a log, the resume function is another frame.
  const [offset] = report.log ? brokenOffsets(report) : [report.pieces[piece]?.resume?.breakOffset];
  return offset === undefined ? undefined : { piece, offset, isClicked: false };
}

/** The part that was last clicked in the strip, or that the last new break made. */
export function usePartWish({ doc, report }: Outcome): PartWish | undefined {
  const wish = useRef<PartWish | undefined>(undefined);
  const clicked = clickedPartOf(doc).value;
  const last = useRef({ subject: "", report, clicked });
  return useMemo(() => {
    const subject = subjectOf(doc).peek();
    const isSameSubject = last.current.subject === subject;
    const made = newPart(report, isSameSubject ? last.current.report : undefined);
    // A view that opens with an instruction chosen is about that, wherever the break is.
    const opensOnChoice = !isSameSubject && isCodeFocus(doc.view.peek().selection);
    if (clicked !== last.current.clicked) wish.current = clicked;
    else if (opensOnChoice) wish.current = undefined;
    else if (made) wish.current = made;
    last.current = { subject, report, clicked };
    return wish.current;
  }, [report, clicked]);
}
