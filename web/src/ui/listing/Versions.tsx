// One group for each chosen version. A single one has its panes side by side; several have a column
// each, in which one pane leads and is compared across them.
import type { JSX } from "preact";
import { isPlain } from "../../model/plain";
import { page } from "../../page";
import type { Column, Document, Outcome } from "../../state/document";
import { Divider } from "../controls/Divider";
import { Tabs } from "../controls/Tabs";
import { onDemand } from "../panels/on-demand";
import { chosenPanelOf, openPanel, Panels, PanelTabs, shownTables, TABLES } from "../panels/Panels";
import { type Pane, panesFor } from "../panels/panes";
import { StackOrInspector } from "../run/RunDock";
import { useDocument } from "../shell/document-context";
import { BothListings, FormControls, OneListing } from "./Listings";
import { isPhone, useIsLow } from "./metrics";
import { OwnRemarks, SharedRemarks } from "./Remarks";
import { Strip } from "./Strip";
import { isStackOnStage, settingsOf } from "./settings";
import { groupName, VersionName } from "./VersionName";

const Comparison = onDemand(async () => (await import("./Comparison")).Comparison);

function Invitation(): JSX.Element {
  return <p class="invitation">Click a ○ to set a break.</p>;
}

/** What each column holds, from the top. */
function columnPanes(doc: Document, isLow: boolean): Pane[] {
  const { shownOutcomes, leadingPane } = settingsOf(doc);
  const panel = openPanel(doc, isLow);
  const comparable = panesFor(shownOutcomes.value, "listing", "table");
  const leading = comparable.find(({ id }) => id === leadingPane.value) ?? (comparable[0] as Pane);
  const isOther = (pane: Pane): boolean => pane !== leading;
  const listings = [leading, ...panesFor(shownOutcomes.value, "listing").filter(isOther)];
  if (!panel) return listings;
  const opened = panel === TABLES ? shownTables(doc).filter(isOther) : [panel];
  // A phone's page scrolls, so what was asked for comes first.
  const comesFirst = isPhone.value && chosenPanelOf(doc);
  return comesFirst ? [...opened, ...listings] : [...listings, ...opened];
}

/** Each pane's part of its column's height. A panel that was asked for gets more. */
function sharesOf(panes: Pane[], isLow: boolean, wasAskedFor: boolean): string[] {
  const isCrowded = isLow || wasAskedFor;
  return panes.map(({ kind, isTall }, index) => {
    if (isTall) return "minmax(0, 10fr)";
    if (index === 0 || kind === "panel") return "minmax(0, 5fr)";
    if (kind === "listing" && isCrowded) return "3rem";
    return wasAskedFor ? "minmax(0, 3.5fr)" : "minmax(0, 1.8fr)";
  });
}

function ColumnPanes({ outcome, panes }: { outcome: Outcome; panes: Pane[] }): JSX.Element {
  return (
    <>
      {panes.map(({ id, kind, View }, index) => (
        <div key={id} class={`card pane of-${id} is-${kind}${index ? "" : " leading"}`}>
          {kind === "panel" ? (
            <div class="panel-body">
              <View outcome={outcome} />
            </div>
          ) : (
            <View outcome={outcome} />
          )}
        </div>
      ))}
    </>
  );
}

function PlainListing({ outcome }: { outcome: Outcome }): JSX.Element {
  const listing = <OneListing outcome={outcome} side="original" />;
  return isStackOnStage(outcome.doc).value ? (
    <div class="pair apart with-stack">
      {listing}
      <Divider name="original" axis="x" label="Width of the left listing" />
      <div class="pane">
        <StackOrInspector />
      </div>
    </div>
  ) : (
    listing
  );
}

function WidePanes({ outcome, isLow }: { outcome: Outcome; isLow: boolean }): JSX.Element {
  return (
    <div class="panes">
      <div class="card pane listings">
        {isPlain(outcome) ? <PlainListing outcome={outcome} /> : <BothListings outcome={outcome} />}
      </div>
      <Divider name="listings" axis="y" label="Height of the listings" />
      <Panels outcome={outcome} isLow={isLow} />
    </div>
  );
}

interface VersionProps {
  column: Column;
  /** Those of its column. Without them it has the whole width. */
  panes: Pane[] | undefined;
  isLow: boolean;
  hasControls: boolean;
}

function Version({ column, panes, isLow, hasControls }: VersionProps): JSX.Element {
  const outcome = column.outcome.value;
  return (
    // biome-ignore lint/a11y/useSemanticElements: a fieldset cannot be laid out as this must be
    <div
      role="group"
      class={column.isOutOfDate.value ? "version stale" : "version"}
      aria-label={groupName(column)}
    >
      <div class="title">
        <VersionName column={column} />
        {outcome && <Strip outcome={outcome} />}
        {hasControls && outcome && isPlain(outcome) && <Invitation />}
        {hasControls && <FormControls />}
      </div>
      <OwnRemarks column={column} />
      {outcome && panes && <ColumnPanes outcome={outcome} panes={panes} />}
      {outcome && !panes && <WidePanes outcome={outcome} isLow={isLow} />}
    </div>
  );
}

function Toolbar({ panes }: { panes: Pane[] | undefined }): JSX.Element {
  const doc = useDocument();
  const outcomes = settingsOf(doc).shownOutcomes.value;
  const hasControls = settingsOf(doc).hasSeveralVersions.value;
  return (
    <div class="toolbar">
      {panes && !isPhone.value && (
        <Tabs
          label="Compare"
          look="segments"
          choices={panesFor(outcomes, "listing", "table")}
          chosen={panes[0]?.id ?? ""}
          onChoose={(compare) => doc.adjust({ compare })}
        />
      )}
      {hasControls && outcomes.length > 0 && outcomes.every(isPlain) && <Invitation />}
      {hasControls && <FormControls />}
    </div>
  );
}

function OneProgram(): JSX.Element {
  const doc = useDocument();
  const { isInColumns, hasSeveralVersions } = settingsOf(doc);
  const [isLow, measure] = useIsLow();
  const panes = isInColumns.value ? columnPanes(doc, isLow) : undefined;
  const isSingle = !panes && !hasSeveralVersions.value;
  const way = panes && !isPhone.value ? "compared" : "stacked";
  const rows = panes && {
    "--pane-rows": sharesOf(panes, isLow, chosenPanelOf(doc) !== undefined).join(" "),
    "--row-count": panes.length + 2,
  };
  return (
    <div class="pane all-versions" ref={measure}>
      {!isSingle && <Toolbar panes={panes} />}
      <SharedRemarks />
      <div class={isSingle ? "versions" : `versions ${way}`} style={rows}>
        {doc.columns.value.map((column) => (
          <Version
            key={column.id}
            column={column}
            panes={panes}
            isLow={isLow && isSingle}
            hasControls={!hasSeveralVersions.value}
          />
        ))}
      </div>
      {panes && <PanelTabs open={openPanel(doc, isLow)} />}
    </div>
  );
}

export function Versions(): JSX.Element {
  const second = page.second.value;
  return second ? <Comparison second={second} /> : <OneProgram />;
}
