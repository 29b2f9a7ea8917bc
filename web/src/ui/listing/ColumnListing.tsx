// One side's instructions in a version's column. The leading pane is lined up across the versions.
import { computed, signal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useMemo } from "preact/hooks";
import type { Side } from "../../engine/core";
import { alignByOrigin } from "../../model/align";
import type { Cell } from "../../model/cells";
import { alignByLine, markedAgainst } from "../../model/compare";
import { withDetails } from "../../model/details";
import { folded } from "../../model/folds";
import { type Sheet, sheetsFor } from "../../model/sheet";
import { countsOf } from "../../run/session";
import { type Document, type Outcome, perDocument } from "../../state/document";
import { CodeGrid } from "./CodeGrid";
import { foldsOf } from "./folding";
import { ListingSection } from "./ListingSection";
import { USUAL_ROOM, useRoom } from "./metrics";
import { Scroller } from "./Scroller";
import { settingsOf } from "./settings";

export function cellsOn({ doc, report }: Outcome, side: Side): Cell[] {
  const rows = folded(report, alignByOrigin(report), foldsOf(doc).isOpen.value);
  return rows.map((row) => row[side === "original" ? 0 : 1]).filter(({ kind }) => kind !== "gap");
}

const listingsOn = ({ report }: Outcome, side: Side) =>
  side === "original" ? [report.original ?? []].flat() : report.pieces;

/** Each version is marked against the one before it, and the first against the second. */
function linedUp(doc: Document, side: Side, room: number): Map<Outcome, Sheet> {
  const outcomes = doc.outcomes.value;
  const caches = settingsOf(doc).showsCaches.value;
  const marked = outcomes.map((outcome, index) => {
    const neighbour = outcomes[index ? index - 1 : 1];
    const cells = cellsOn(outcome, side);
    return neighbour ? markedAgainst(listingsOn(neighbour, side), cells) : cells;
  });
  const rows = withDetails(alignByLine(marked), caches);
  const requests = outcomes.map(({ report }, index) => ({
    report,
    side,
    room,
    annotations: countsOf(doc).value,
    cells: rows.map((row) => row[index] as Cell),
  }));
  const sheets = sheetsFor(requests, caches);
  return new Map(outcomes.map((outcome, index) => [outcome, sheets[index] as Sheet]));
}

/** The columns are equally wide, so they are laid out together, once. */
const comparisonOf = perDocument((doc) => {
  const room = signal(USUAL_ROOM);
  const original = computed(() => linedUp(doc, "original", room.value));
  const rewritten = computed(() => linedUp(doc, "rewritten", room.value));
  return { room, original, rewritten };
});

function sheetAlone(outcome: Outcome, side: Side, room: number): Sheet {
  const { doc, report } = outcome;
  const caches = settingsOf(doc).showsCaches.value;
  const rows = cellsOn(outcome, side).map((cell) => [cell]);
  const cells = withDetails(rows, caches).flat();
  const annotations = countsOf(doc).value;
  return sheetsFor([{ report, cells, side, room, annotations }], caches)[0] as Sheet;
}

export function ColumnListing({ outcome, side }: { outcome: Outcome; side: Side }): JSX.Element {
  const [room, measure] = useRoom();
  const comparison = comparisonOf(outcome.doc);
  const isLinedUp = settingsOf(outcome.doc).linedUpPane.value === side;
  useLayoutEffect(() => {
    if (isLinedUp && room !== USUAL_ROOM) comparison.room.value = room;
  }, [isLinedUp, room]);
  const compared = isLinedUp ? comparison[side].value.get(outcome) : undefined;
  const alone = useMemo(
    () => computed(() => sheetAlone(outcome, side, room)),
    [outcome, side, room],
  );
  return (
    <Scroller isLinked={compared !== undefined}>
      <ListingSection side={side} outcome={outcome} measure={measure}>
        <CodeGrid
          sheet={compared ?? alone.value}
          outcome={outcome}
          side={side}
          follows={() => true}
          showsNewParts
        />
      </ListingSection>
    </Scroller>
  );
}
