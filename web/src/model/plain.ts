// What Rewritten is, where it is not a split.
import type { ExploreReport } from "../../../wasm/report";
import type { Outcome } from "../state/document";

/** With no break, pass or edit, the rewritten code is the original, so it is shown and run once. */
export function isPlain({ report, view }: Outcome): boolean {
  return !report.log && !report.breaks.length && !view.passes.length && !report.assemblyFaults;
}

/** Text that was read has its faults in its pieces. Otherwise those are from before the edit. */
export function isEditUnreadable({ assemblyFaults, pieces }: ExploreReport): boolean {
  return Boolean(assemblyFaults?.length) && !pieces.some(({ faults }) => faults.length);
}
