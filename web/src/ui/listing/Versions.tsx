// One group for each chosen version. A single one has its panes side by side; several have a column
// each, in which one pane leads and is compared across them.
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { type Column, columns, type Outcome } from "../../engine/columns";
import { compilerFor } from "../../engine/compiler";
import { isStepping, steppedSide } from "../../run/stepping";
import { adjust } from "../../state/store";
import { Divider } from "../controls/Divider";
import { Switch } from "../controls/Switch";
import { Tabs } from "../controls/Tabs";
import { Panels } from "../panels/Panels";
import { Table } from "../panels/Tables";
import {
  isInColumns,
  isStacked,
  isUnfolded,
  leadingPane,
  PANES,
  type Pane,
  showsPython,
} from "../shell/settings";
import { ColumnListing } from "./ColumnListing";
import { isPhone } from "./metrics";
import { PairedListings } from "./PairedListings";
import { PairedPython, PythonColumn } from "./PythonListing";
import { OwnRemarks, SharedRemarks } from "./Remarks";
import { Strip } from "./Strip";

const FORMS = [
  { id: "instructions", title: "Instructions" },
  { id: "python", title: "Python" },
] as const;

function FormControls(): JSX.Element {
  return (
    <div class="form-controls">
      <Switch on={isUnfolded.value} onChange={(unfolded) => adjust({ unfolded })}>
        Unfold
      </Switch>
      <Tabs
        label="Show the code as"
        look="segments"
        choices={FORMS}
        chosen={showsPython.value ? "python" : "instructions"}
        onChoose={(show) => adjust({ show })}
      />
    </div>
  );
}

function Progress({ python }: { python: string }): JSX.Element | null {
  const share = compilerFor(python).progress.value;
  return share === undefined ? null : (
    <span class="loading">
      <progress aria-label={`Loading ${python}`} value={share < 1 ? share : undefined} />
      {share < 1 ? "downloading" : "starting"}
    </span>
  );
}

function PaneOf({ pane, outcome }: { pane: Pane; outcome: Outcome }): JSX.Element {
  if (pane === "exceptions" || pane === "lines")
    return <Table report={outcome.report} table={pane} />;
  return showsPython.value ? (
    <PythonColumn outcome={outcome} side={pane} />
  ) : (
    <ColumnListing outcome={outcome} side={pane} />
  );
}

function ColumnPanes({ outcome }: { outcome: Outcome }): JSX.Element {
  // On a phone the whole page scrolls, and the stepper lies over its foot.
  const stepped = isPhone.value && isStepping.value ? steppedSide.value : undefined;
  const steppedPane = useRef<HTMLDivElement>(null);
  useEffect(() => {
    steppedPane.current?.scrollIntoView();
  }, [stepped]);
  const order = [
    leadingPane.value,
    ...PANES.map(({ id }) => id).filter((id) => id !== leadingPane.value),
  ];
  return (
    <>
      {order.map((pane) => (
        <div
          key={pane}
          ref={pane === stepped ? steppedPane : undefined}
          class={`card pane of-${pane}${pane === leadingPane.value ? " leading" : ""}`}
        >
          <PaneOf pane={pane} outcome={outcome} />
        </div>
      ))}
    </>
  );
}

function WidePanes({ outcome }: { outcome: Outcome }): JSX.Element {
  return (
    <div class="panes">
      <div class="card pane listings">
        {showsPython.value ? (
          <PairedPython outcome={outcome} />
        ) : (
          <PairedListings outcome={outcome} />
        )}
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
              choices={PANES}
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
    </>
  );
}
