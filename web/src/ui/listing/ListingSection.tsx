// The region Original or Rewritten: its heading, around instructions or Python.
import type { ComponentChildren, JSX, Ref } from "preact";
import { useContext, useRef } from "preact/hooks";
import type { ExploreReport } from "../../../../wasm/report";
import type { Side } from "../../engine/core";
import { isEditUnreadable } from "../../model/plain";
import type { Outcome } from "../../state/document";
import { SaveSvg } from "./SaveSvg";
import { ViewportContext } from "./Scroller";
import { settingsOf } from "./settings";

const TITLES = {
  main: { original: "Original", rewritten: "Rewritten" },
  second: { original: "Second program", rewritten: "Second, after rewriting" },
};

function provenance(report: ExploreReport): string {
  if (report.log) return report.pieces.length ? "by TorchDynamo" : "not in this log";
  if (!report.assemblyFaults) return "";
  return isEditUnreadable(report) ? "before the edit, which cannot be read" : "as edited";
}

interface Props {
  side: Side;
  outcome: Outcome;
  measure?: Ref<HTMLElement>;
  /** What a compiler found of the Python text. */
  assurance?: string;
  children: ComponentChildren;
}

export function ListingSection({
  side,
  outcome,
  measure,
  assurance,
  children,
}: Props): JSX.Element {
  const { doc, report } = outcome;
  const title = TITLES[doc.role][side];
  const { drawsAll } = useContext(ViewportContext);
  const body = useRef<HTMLDivElement>(null);
  const isCompared = settingsOf(doc).isCompared.value;
  return (
    <section class="listing" aria-label={title} ref={measure}>
      <div class="listing-head">
        <h3>
          {title} {isCompared && <span>{report.function} </span>}
          {side === "rewritten" && <span>{provenance(report)}</span>}{" "}
          {assurance && (
            <span class="assurance" title={`This text ${assurance}.`}>
              ✓ {assurance}
            </span>
          )}
        </h3>
        <SaveSvg name={title.toLowerCase()} of={() => body.current} drawsAll={drawsAll} />
      </div>
      <div ref={body}>{children}</div>
    </section>
  );
}
