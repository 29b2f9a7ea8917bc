// One version's Original beside its Rewritten, row by row, in one scroller.
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { alignByOrigin, closeHoles } from "../../model/align";
import type { Cell } from "../../model/cells";
import { withDetails } from "../../model/details";
import { folded } from "../../model/folds";
import { isCodeFocus } from "../../model/light";
import { type Sheet, sheetsFor } from "../../model/sheet";
import type { Outcome } from "../../state/document";
import { Divider } from "../controls/Divider";
import { CodeGrid } from "./CodeGrid";
import { foldsOf } from "./folding";
import { ListingSection } from "./ListingSection";
import { useRoom } from "./metrics";
import { Scroller } from "./Scroller";
import { annotationsOf, settingsOf } from "./settings";

export function PairedListings({ outcome }: { outcome: Outcome }): JSX.Element {
  const { doc, report } = outcome;
  const [leftRoom, measureLeft] = useRoom();
  const [rightRoom, measureRight] = useRoom();
  const isOpen = foldsOf(doc).isOpen.value;
  const caches = settingsOf(doc).showsCaches.value;
  const known = annotationsOf(doc);
  const [left, right] = useMemo(() => {
    const rows = withDetails(closeHoles(folded(report, alignByOrigin(report), isOpen)), caches);
    const column = (index: number): Cell[] => rows.map((row) => row[index] as Cell);
    return sheetsFor(
      [
        { report, side: "original", cells: column(0), room: leftRoom },
        { report, side: "rewritten", cells: column(1), room: rightRoom },
      ],
      caches,
      known,
    ) as [Sheet, Sheet];
  }, [report, isOpen, caches, known, leftRoom, rightRoom]);
  return (
    <Scroller>
      <div class="pair">
        <ListingSection side="original" outcome={outcome} measure={measureLeft}>
          <CodeGrid
            sheet={left}
            outcome={outcome}
            side="original"
            follows={() => true}
            showsNewParts={false}
          />
        </ListingSection>
        <Divider name="original" axis="x" label="Width of the left listing" />
        <ListingSection side="rewritten" outcome={outcome} measure={measureRight}>
          <CodeGrid
            sheet={right}
            outcome={outcome}
            side="rewritten"
            follows={isCodeFocus}
            showsNewParts
          />
        </ListingSection>
      </div>
    </Scroller>
  );
}
