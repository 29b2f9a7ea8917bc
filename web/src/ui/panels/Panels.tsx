// Under the listings: the two tables, or one of the other ways to look at the function.
import type { JSX } from "preact";
import { isPlain } from "../../model/plain";
import type { Document } from "../../state/document";
import { Tabs } from "../controls/Tabs";
import { PythonAside } from "../listing/Listings";
import { SIGNS } from "../listing/RowCells";
import { settingsOf } from "../listing/settings";
import { useDocument } from "../shell/document-context";
import { type Pane, type PaneProps, panesFor } from "./panes";

/** Both, unless the view names one of them as its panel. */
export function shownTables(doc: Document): Pane[] {
  const { shownOutcomes, chosenPanel } = settingsOf(doc);
  const tables = panesFor(shownOutcomes.value, "table");
  const named = tables.filter(({ id }) => id === chosenPanel.value);
  return named.length ? named : tables;
}

function Tables({ outcome }: PaneProps): JSX.Element {
  const { doc, key } = outcome;
  const lacksSource = key.kind !== "source" && !doc.source.value;
  return (
    <div class="tables">
      {lacksSource && !settingsOf(doc).showsPython.value && (
        <PythonAside key={outcome.report.pieces.length > 0} outcome={outcome} />
      )}
      {shownTables(doc).map(({ id, View }) => (
        <View key={id} outcome={outcome} />
      ))}
    </div>
  );
}

export const TABLES: Pane = { id: "tables", title: "Tables", kind: "panel", View: Tables };
const CLOSED = "none";

const panelsOf = (doc: Document): Pane[] => [
  TABLES,
  ...panesFor(settingsOf(doc).shownOutcomes.value, "panel"),
];

export function chosenPanelOf(doc: Document): Pane | undefined {
  const chosen = settingsOf(doc).chosenPanel.value;
  if (shownTables(doc).some(({ id }) => id === chosen)) return TABLES;
  return panelsOf(doc).find(({ id }) => id === chosen);
}

/** Until a panel is chosen the tables are open, unless the listings need their room. */
export function openPanel(doc: Document, isLow: boolean): Pane | undefined {
  const { chosenPanel, showsPython } = settingsOf(doc);
  const chosen = chosenPanelOf(doc);
  if (chosen || chosenPanel.value === CLOSED) return chosen;
  return isLow || showsPython.value ? undefined : TABLES;
}

export function PanelTabs({ open }: { open: Pane | undefined }): JSX.Element {
  const doc = useDocument();
  return (
    <div class="panel-tabs">
      <Tabs
        label="Panel"
        choices={panelsOf(doc)}
        chosen={open?.id ?? CLOSED}
        onChoose={(panel) => doc.adjust({ panel })}
      />
      {open && (
        <button
          type="button"
          class="plain"
          aria-label="Hide the panel"
          title="Hide the panel"
          onClick={() => doc.adjust({ panel: CLOSED })}
        >
          ⌄
        </button>
      )}
    </div>
  );
}

function Legend({ outcome }: PaneProps): JSX.Element {
  const marks = isPlain(outcome) ? [] : (["added", "changed", "removed"] as const);
  return (
    <p class="legend">
      {marks.map((mark) => (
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

/** `isLow` says that there is little height. */
export function Panels({ outcome, isLow = false }: PaneProps & { isLow?: boolean }): JSX.Element {
  const open = openPanel(outcome.doc, isLow);
  return (
    <div class={open ? "card pane panels" : "card pane panels closed"}>
      <div class="bar">
        <PanelTabs open={open} />
        {!settingsOf(outcome.doc).showsPython.value && <Legend outcome={outcome} />}
      </div>
      {open && (
        <div class={`panel-body of-${open.id}${open.isTall ? " tall" : ""}`}>
          <open.View outcome={outcome} />
        </div>
      )}
    </div>
  );
}
