// Where the shown function breaks, by the original's offsets.
import type { ExploreReport } from "../../../wasm/report";
import type { CodeCell } from "./cells";

/** TorchDynamo runs the instruction that it cannot trace, and then calls a resume function. */
function breakInRecord({ pieces }: ExploreReport): number[] {
  const instructions = pieces[0]?.instructions ?? [];
  const call = instructions.findIndex(({ role }) => role === "call-resume");
  const before = instructions.slice(0, Math.max(0, call));
  const untraced = before.findLast(({ origin, role }) => origin !== undefined && !role);
  return untraced?.origin === undefined ? [] : [untraced.origin];
}

export function brokenOffsets(report: ExploreReport): Set<number> {
  if (report.log) return new Set(breakInRecord(report));
  const own = report.breaks.filter((one) => one.function === report.function);
  return new Set(own.map(({ offset }) => offset));
}

/** A resume function can hold the instruction again, in a loop, without breaking there. */
export function breaksAt(
  { pieces, log }: ExploreReport,
  { piece, origin = -1, instruction }: CodeCell,
  broken: Set<number>,
): boolean {
  if (!broken.has(origin) || instruction.role) return false;
  const part = pieces[piece ?? -1];
  if (!part || log || part.kind === "whole") return true;
  return part.handsOverTo.some((next) => pieces[next]?.resume?.breakOffset === origin);
}
