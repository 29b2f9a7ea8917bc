import { computed } from "@preact/signals";
import type { JSX } from "preact";
import type { Outcome } from "../engine/columns";
import { adjust, view } from "../state/store";
import { AssemblyEditor } from "./AssemblyEditor";
import { FieldsPanel } from "./FieldsPanel";
import { FlowGraph } from "./FlowGraph";
import { SplitSummary } from "./SplitSummary";

const PANELS = [
  { id: "split", title: "The split", Panel: SplitSummary, forLogs: true },
  { id: "flow", title: "Flow graph", Panel: FlowGraph, forLogs: true },
  { id: "fields", title: "Fields", Panel: FieldsPanel, forLogs: false },
  { id: "text", title: "Edit as text", Panel: AssemblyEditor, forLogs: false },
] as const;

const chosen = computed(() => view.value.panel);

export function Panels({ outcome }: { outcome: Outcome }): JSX.Element {
  const offered = PANELS.filter(({ forLogs }) => forLogs || !outcome.report.log);
  const { id: shown, Panel } = offered.find(({ id }) => id === chosen.value) ?? PANELS[0];
  return (
    <div class="card">
      <div class="bar tabs">
        {offered.map(({ id, title }) => (
          <button
            type="button"
            key={id}
            aria-pressed={id === shown}
            onClick={() => adjust({ panel: id })}
          >
            {title}
          </button>
        ))}
      </div>
      <Panel outcome={outcome} />
    </div>
  );
}
