// What the hovered or chosen thing points at in the source, for the stages' rows to light up by.
import type { Instruction, Position } from "../../../../wasm/report";
import type { Span } from "../../engine/compiler-stages";
import { isCodeFocus, type Light, lightOf, selectionLightOf, selectionOf } from "../../model/light";
import type { Outcome } from "../../state/document";
import type { Focus } from "../../state/view";

const WIDE = 2 ** 24;

/** A stretch of source, as two numbers that can be compared. */
export interface Extent {
  from: number;
  to: number;
}

/** Without columns it is the whole of its lines. */
export function extentOf([line, endLine, column, endColumn]: Position | Span): Extent {
  return {
    from: (line ?? -1) * WIDE + (column ?? 0),
    to: (endLine ?? -1) * WIDE + (endColumn ?? WIDE - 1),
  };
}

export const holds = (outer: Extent, inner: Extent): boolean =>
  outer.from <= inner.from && inner.to <= outer.to;

export interface Pointing {
  extents: Extent[];
  /** Whether source is pointed at, and not an instruction. */
  isAtSource: boolean;
  /** Of the version's original code. */
  shinesOn(instruction: Instruction | undefined): boolean;
}

function pointingOf({ report }: Outcome, focus: Focus | undefined, light: Light): Pointing {
  const isAtSource = focus !== undefined && !isCodeFocus(focus);
  return {
    isAtSource,
    extents: isAtSource ? [extentOf(focus.span)] : light.positions.map(extentOf),
    shinesOn: (one) =>
      one !== undefined && light.shinesOn(report.python, undefined, one, one.offset),
  };
}

/** A component that calls it follows the pointer. */
export function pointingNow(outcome: Outcome): Pointing {
  const { doc } = outcome;
  return pointingOf(outcome, doc.hover.value ?? selectionOf(doc).value, lightOf(doc).value);
}

export function pointingOfSelection(outcome: Outcome): Pointing {
  const { doc } = outcome;
  return pointingOf(outcome, selectionOf(doc).peek(), selectionLightOf(doc).peek());
}
