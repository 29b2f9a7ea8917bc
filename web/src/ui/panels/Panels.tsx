// Under the listings: the two tables, or one of the other ways to look at the function.
import type { JSX } from "preact";
import type { Outcome } from "../../engine/columns";
import { adjust } from "../../state/store";
import { Tabs } from "../controls/Tabs";
import { PythonAside } from "../listing/Listings";
import { SIGNS } from "../listing/RowCells";
import { chosenPanel, showsPython } from "../shell/settings";
import { type Pane, type PaneProps, panesFor } from "./panes";

function Tables({ outcome }: PaneProps): JSX.Element {
  const lacksSource = outcome.key.kind !== "source" && !outcome.view.source;
  return (
    <div class="tables">
      {lacksSource && !showsPython.value && <PythonAside outcome={outcome} />}
      {panesFor([outcome], "table").map(({ id, View }) => (
        <View key={id} outcome={outcome} />
      ))}
    </div>
  );
}

const TABLES: Pane = { id: "split", title: "Tables", kind: "panel", View: Tables };

/** Undefined for the tables. */
export const panelFor = (outcomes: Outcome[]): Pane | undefined =>
  panesFor(outcomes, "panel").find(({ id }) => id === chosenPanel.value);

export function PanelTabs({ outcomes }: { outcomes: Outcome[] }): JSX.Element {
  return (
    <Tabs
      label="Panel"
      choices={[TABLES, ...panesFor(outcomes, "panel")]}
      chosen={(panelFor(outcomes) ?? TABLES).id}
      onChoose={(panel) => adjust({ panel })}
    />
  );
}

function Legend(): JSX.Element {
  return (
    <p class="legend">
      {(["added", "changed", "removed"] as const).map((mark) => (
        <span key={mark}>
          <i class={mark}>{SIGNS[mark].sign}</i> {mark}
        </span>
      ))}
      <span>
        <i class="jump-key" /> jump
      </span>
      <span>
        <i class="range-key" /> handler
      </span>
    </p>
  );
}

export function Panels({ outcome }: PaneProps): JSX.Element {
  const { id, View } = panelFor([outcome]) ?? TABLES;
  return (
    <div class="card pane panels">
      <div class="bar">
        <PanelTabs outcomes={[outcome]} />
        <Legend />
      </div>
      <div class={`panel-body of-${id}`}>
        <View outcome={outcome} />
      </div>
    </div>
  );
}
