// One group for each chosen version. A single one has its panes side by side; several have a column
// each, in which one pane leads and is compared across them.
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { type Column, columns, type Outcome } from "../../engine/columns";
import { compilerFor } from "../../engine/compiler";
import { isStepping, steppedSide } from "../../run/stepping";
import { adjust } from "../../state/store";
import { Divider } from "../controls/Divider";
import { Tabs } from "../controls/Tabs";
import { Panels, PanelTabs, panelFor } from "../panels/Panels";
import { panesFor } from "../panels/panes";
import { isInColumns, isStacked, leadingPane } from "../shell/settings";
import { BothListings, FormControls } from "./Listings";
import { isPhone } from "./metrics";
import { OwnRemarks, SharedRemarks } from "./Remarks";
import { Strip } from "./Strip";

const shownOutcomes = (): Outcome[] => columns.value.flatMap(({ outcome }) => outcome.value ?? []);

function Progress({ python }: { python: string }): JSX.Element | null {
  const share = compilerFor(python).progress.value;
  return share === undefined ? null : (
    <span class="loading">
      <progress aria-label={`Loading ${python}`} value={share < 1 ? share : undefined} />
      {share < 1 ? "downloading" : "starting"}
    </span>
  );
}

function ColumnPanes({ outcome }: { outcome: Outcome }): JSX.Element {
  // On a phone the whole page scrolls, and the stepper lies over its foot.
  const stepped = isPhone.value && isStepping.value ? steppedSide.value : undefined;
  const steppedPane = useRef<HTMLDivElement>(null);
  useEffect(() => {
    steppedPane.current?.scrollIntoView();
  }, [stepped]);
  const panel = panelFor(shownOutcomes());
  const panes = panel
    ? [...panesFor(shownOutcomes(), "listing"), panel]
    : panesFor(shownOutcomes(), "listing", "table");
  const leading = panes.find(({ id }) => id === leadingPane.value) ?? panes[0];
  const order = panes.sort((a, b) => Number(b === leading) - Number(a === leading));
  return (
    <>
      {order.map(({ id, View }) => (
        <div
          key={id}
          ref={id === stepped ? steppedPane : undefined}
          class={`card pane of-${id}${id === leading?.id ? " leading" : ""}`}
        >
          <View outcome={outcome} />
        </div>
      ))}
    </>
  );
}

function WidePanes({ outcome }: { outcome: Outcome }): JSX.Element {
  return (
    <div class="panes">
      <div class="card pane listings">
        <BothListings outcome={outcome} />
      </div>
      <Divider name="listings" axis="y" label="Height of the listings" />
      <Panels outcome={outcome} />
    </div>
  );
}

function Version({ column, isNarrow }: { column: Column; isNarrow: boolean }): JSX.Element {
  const outcome = column.outcome.value;
  const python = column.python ?? outcome?.report.python;
  const exact = column.python && RUNTIMES[column.python]?.exact;
  return (
    // biome-ignore lint/a11y/useSemanticElements: a fieldset cannot be laid out as this must be
    <div
      role="group"
      class={column.isOutOfDate.value ? "version stale" : "version"}
      aria-label={python ? `Python ${python}` : "File"}
    >
      <div class="title">
        <h2>{python ? `Python ${exact ?? python}` : "Reading the file"}</h2>
        {column.python && <Progress python={column.python} />}
        {!isNarrow && outcome && <Strip report={outcome.report} />}
        {!isInColumns.value && <FormControls />}
      </div>
      <OwnRemarks column={column} />
      {outcome && (isNarrow ? <ColumnPanes outcome={outcome} /> : <WidePanes outcome={outcome} />)}
    </div>
  );
}

export function Versions(): JSX.Element {
  const isNarrow = isInColumns.value && (!isStacked.value || isPhone.value);
  const way = isStacked.value ? "stacked" : "compared";
  return (
    <>
      {isInColumns.value && (
        <div class="toolbar">
          {isNarrow && (
            <Tabs
              label="Compare"
              look="segments"
              choices={panesFor(shownOutcomes(), "listing", "table")}
              chosen={leadingPane.value}
              onChoose={(compare) => adjust({ compare })}
            />
          )}
          <FormControls />
        </div>
      )}
      <SharedRemarks />
      <div class={isInColumns.value ? `versions ${way}` : "versions"}>
        {columns.value.map((column) => (
          <Version key={column.python ?? "file"} column={column} isNarrow={isNarrow} />
        ))}
      </div>
      {isNarrow && <PanelTabs outcomes={shownOutcomes()} />}
    </>
  );
}
