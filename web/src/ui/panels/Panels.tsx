// Under the listings: the two tables, or one of the other ways to look at the function.
import type { JSX } from "preact";
import type { Outcome } from "../../engine/columns";
import { adjust } from "../../state/store";
import { Tabs } from "../controls/Tabs";
import { AssemblyEditor } from "../editor/AssemblyEditor";
import { PythonAside } from "../listing/PythonListing";
import { SIGNS } from "../listing/RowCells";
import { chosenPanel, showsPython } from "../shell/settings";
import { FieldsPanel } from "./FieldsPanel";
import { FlowGraph } from "./FlowGraph";
import { SplitSummary } from "./SplitSummary";
import { Table } from "./Tables";

function TablesPanel({ outcome }: { outcome: Outcome }): JSX.Element {
  const lacksSource = outcome.key.kind !== "source" && !outcome.view.source;
  return (
    <div class="tables">
      {lacksSource && !showsPython.value && <PythonAside outcome={outcome} />}
      <Table report={outcome.report} table="exceptions" />
      <Table report={outcome.report} table="lines" />
    </div>
  );
}

// Links hold these ids.
const PANELS = [
  { id: "split", title: "Tables", Panel: TablesPanel, forLogs: true },
  { id: "crossings", title: "What crosses", Panel: SplitSummary, forLogs: true },
  { id: "flow", title: "Flow graph", Panel: FlowGraph, forLogs: true },
  { id: "fields", title: "Fields", Panel: FieldsPanel, forLogs: false },
  { id: "text", title: "Edit as text", Panel: AssemblyEditor, forLogs: false },
] as const;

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

export function Panels({ outcome }: { outcome: Outcome }): JSX.Element {
  const offered = PANELS.filter(({ forLogs }) => forLogs || !outcome.report.log);
  const { id, Panel } = offered.find((one) => one.id === chosenPanel.value) ?? PANELS[0];
  return (
    <div class="card pane panels">
      <div class="bar">
        <Tabs label="Panel" choices={offered} chosen={id} onChoose={(panel) => adjust({ panel })} />
        <Legend />
      </div>
      <div class={`panel-body of-${id}`}>
        <Panel outcome={outcome} />
      </div>
    </div>
  );
}
