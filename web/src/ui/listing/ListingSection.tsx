// The region Original or Rewritten: its heading, around instructions or Python.
import type { ComponentChildren, JSX, Ref } from "preact";
import type { ExploreReport } from "../../../../wasm/report";
import type { Side } from "../../engine/core";

const TITLES = { original: "Original", rewritten: "Rewritten" };

function provenance({ log, assemblyFaults, pieces }: ExploreReport): string {
  if (log) return pieces.length ? "by TorchDynamo" : "not in this log";
  if (!assemblyFaults) return "";
  const isUnreadable = assemblyFaults.length && !pieces.some(({ faults }) => faults.length);
  return isUnreadable ? "before the edit, which cannot be read" : "as edited";
}

interface Props {
  side: Side;
  report: ExploreReport;
  measure?: Ref<HTMLElement>;
  children: ComponentChildren;
}

export function ListingSection({ side, report, measure, children }: Props): JSX.Element {
  return (
    <section class="listing" aria-label={TITLES[side]} ref={measure}>
      <h3>
        {TITLES[side]} {side === "rewritten" && <span>{provenance(report)}</span>}
      </h3>
      {children}
    </section>
  );
}
