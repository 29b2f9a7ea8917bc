// Two listings row by row, in one scroller: a version's Original and Rewritten, or two programs.
import type { JSX, Ref } from "preact";
import { useMemo } from "preact/hooks";
import type { Side } from "../../engine/core";
import { alignByOrigin, closeHoles } from "../../model/align";
import type { Cell } from "../../model/cells";
import { withDetails } from "../../model/details";
import { folded } from "../../model/folds";
import { isCodeFocus } from "../../model/light";
import { type Sheet, sheetsFor } from "../../model/sheet";
import { countsOf } from "../../run/session";
import type { Outcome } from "../../state/document";
import { Divider } from "../controls/Divider";
import { DocumentContext } from "../shell/document-context";
import { CodeGrid } from "./CodeGrid";
import { foldsOf } from "./folding";
import { ListingSection } from "./ListingSection";
import { useRoom } from "./metrics";
import { Scroller } from "./Scroller";
import { settingsOf } from "./settings";

interface Shown {
  outcome: Outcome;
  side: Side;
}

interface HalfProps extends Shown {
  sheet: Sheet;
  measure: Ref<HTMLElement>;
}

function Half({ outcome, side, sheet, measure }: HalfProps): JSX.Element {
  return (
    <DocumentContext.Provider value={outcome.doc}>
      <ListingSection side={side} outcome={outcome} measure={measure}>
        <CodeGrid
          sheet={sheet}
          outcome={outcome}
          side={side}
          follows={side === "original" ? () => true : isCodeFocus}
          showsNewParts={side === "rewritten"}
        />
      </ListingSection>
    </DocumentContext.Provider>
  );
}

interface Props {
  /** Each has a cell for the left, and one for the right. */
  rows: Cell[][];
  left: Shown;
  right: Shown;
}

export function SideBySide({ rows, left, right }: Props): JSX.Element {
  const [leftRoom, measureLeft] = useRoom();
  const [rightRoom, measureRight] = useRoom();
  const caches = settingsOf(left.outcome.doc).showsCaches.value;
  const counts = [left, right].map(({ outcome }) => countsOf(outcome.doc).value);
  const [leftSheet, rightSheet] = useMemo(() => {
    const detailed = withDetails(rows, caches);
    const requests = [left, right].map(({ outcome, side }, index) => ({
      report: outcome.report,
      side,
      cells: detailed.map((row) => row[index] as Cell),
      room: index ? rightRoom : leftRoom,
      annotations: counts[index],
    }));
    return sheetsFor(requests, caches) as [Sheet, Sheet];
  }, [rows, caches, leftRoom, rightRoom, ...counts]);
  return (
    <Scroller>
      <div class="pair">
        <Half {...left} sheet={leftSheet} measure={measureLeft} />
        <Divider name="original" axis="x" label="Width of the left listing" />
        <Half {...right} sheet={rightSheet} measure={measureRight} />
      </div>
    </Scroller>
  );
}

export function PairedListings({ outcome }: { outcome: Outcome }): JSX.Element {
  const { doc, report } = outcome;
  const isOpen = foldsOf(doc).isOpen.value;
  const rows = useMemo(
    () => closeHoles(folded(report, alignByOrigin(report), isOpen)),
    [report, isOpen],
  );
  return (
    <SideBySide
      rows={rows}
      left={{ outcome, side: "original" }}
      right={{ outcome, side: "rewritten" }}
    />
  );
}
