import type { Outcome } from "../engine/columns";

/** With no break, pass or edit, the rewritten code is the original, so it is shown and run once. */
export function isPlain({ report, view }: Outcome): boolean {
  return !report.log && !report.breaks.length && !view.passes.length && !report.assemblyFaults;
}
