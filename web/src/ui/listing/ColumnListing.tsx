// One side's instructions in a version's column. The leading pane is lined up across the versions.
import { computed, type ReadonlySignal } from "@preact/signals";
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { columns, type Outcome } from "../../engine/columns";
import type { Side } from "../../engine/core";
import { alignByOrigin } from "../../model/align";
import { annotations } from "../../model/annotations";
import type { Cell } from "../../model/cells";
import { alignByLine, markedAgainst } from "../../model/compare";
import { withDetails } from "../../model/details";
import { folded } from "../../model/folds";
import { type Sheet, sheetsFor } from "../../model/sheet";
import { isStacked, leadingPane, showsCaches } from "../shell/settings";
import { CodeGrid } from "./CodeGrid";
import { isFoldOpen } from "./folding";
import { ListingSection } from "./ListingSection";
import { useRoom } from "./metrics";
import { Scroller } from "./Scroller";
import { subject } from "./subject";

function cellsOn({ report }: Outcome, side: Side): Cell[] {
  const rows = folded(report, alignByOrigin(report), isFoldOpen.value);
  return rows.map((row) => row[side === "original" ? 0 : 1]).filter(({ kind }) => kind !== "gap");
}

const listingsOn = ({ report }: Outcome, side: Side) =>
  side === "original" ? [report.original ?? []].flat() : report.pieces;

/** Each version is marked against the one before it, and the first against the second. */
function comparisonOf(side: Side): ReadonlySignal<Map<Outcome, Cell[]>> {
  return computed(() => {
    const shown = columns.value.flatMap(({ outcome, isOutOfDate }) =>
      isOutOfDate.value ? [] : (outcome.value ?? []),
    );
    const marked = shown.map((outcome, index) => {
      const neighbour = shown[index ? index - 1 : 1];
      return neighbour
        ? markedAgainst(listingsOn(neighbour, side), cellsOn(outcome, side))
        : cellsOn(outcome, side);
    });
    const rows = withDetails(alignByLine(marked), showsCaches.value);
    return new Map(shown.map((outcome, index) => [outcome, rows.map((row) => row[index] as Cell)]));
  });
}

const COMPARISONS = { original: comparisonOf("original"), rewritten: comparisonOf("rewritten") };

export function ColumnListing({ outcome, side }: { outcome: Outcome; side: Side }): JSX.Element {
  const [room, measure] = useRoom();
  const compared =
    leadingPane.value === side && !isStacked.value ? COMPARISONS[side].value : undefined;
  const [isOpen, caches, known] = [isFoldOpen.value, showsCaches.value, annotations.value];
  const sheet = useMemo(() => {
    const alone = (): Cell[] =>
      withDetails(
        cellsOn(outcome, side).map((cell) => [cell]),
        caches,
      ).flat();
    const all: [Outcome, Cell[]][] = compared?.has(outcome) ? [...compared] : [[outcome, alone()]];
    const sheets = sheetsFor(
      all.map(([{ report }, cells]) => ({ report, cells, side, room })),
      caches,
      known,
    );
    return sheets[all.findIndex(([one]) => one === outcome)] as Sheet;
  }, [outcome, side, compared, room, isOpen, caches, known]);
  return (
    <Scroller subject={subject.value} isLinked={compared?.has(outcome)}>
      <ListingSection side={side} report={outcome.report} measure={measure}>
        <CodeGrid
          sheet={sheet}
          outcome={outcome}
          side={side}
          follows={() => true}
          showsNewParts={side === "rewritten"}
        />
      </ListingSection>
    </Scroller>
  );
}
