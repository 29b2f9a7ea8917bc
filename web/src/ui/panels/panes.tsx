// Every pane that a version can show. Each layout takes its tabs and its contents from this table.
import type { ComponentType } from "preact";
import { isPlain } from "../../model/plain";
import type { Outcome } from "../../state/document";
import { OneListing } from "../listing/Listings";
import { onDemand } from "./on-demand";
import { Table } from "./Tables";

export interface PaneProps {
  outcome: Outcome;
}

export interface Pane {
  /** Links hold it: a panel's as `panel`, and any other's as `compare`. */
  id: string;
  title: string;
  /** Listings and tables are shown together. A panel has a tab, and takes the tables' place. */
  kind: "listing" | "table" | "panel";
  View: ComponentType<PaneProps>;
  /** Without it, the pane is always offered. */
  isOfferedFor?: (outcome: Outcome) => boolean;
  /** Whether a panel needs most of the height. */
  isTall?: boolean;
}

export const PANES: Pane[] = [
  {
    id: "original",
    title: "Original",
    kind: "listing",
    View: ({ outcome }) => <OneListing outcome={outcome} side="original" />,
  },
  {
    id: "rewritten",
    title: "Rewritten",
    kind: "listing",
    View: ({ outcome }) => <OneListing outcome={outcome} side="rewritten" />,
    isOfferedFor: (outcome) => !isPlain(outcome),
  },
  {
    id: "exceptions",
    title: "Exception table",
    kind: "table",
    View: ({ outcome }) => <Table outcome={outcome} table="exceptions" />,
  },
  {
    id: "lines",
    title: "Line table",
    kind: "table",
    View: ({ outcome }) => <Table outcome={outcome} table="lines" />,
  },
  {
    id: "crossings",
    title: "What crosses",
    kind: "panel",
    View: onDemand(async () => (await import("./SplitSummary")).SplitSummary),
  },
  {
    id: "flow",
    title: "Flow graph",
    kind: "panel",
    View: onDemand(async () => (await import("./FlowGraph")).FlowGraph),
  },
  {
    id: "fields",
    title: "Fields",
    kind: "panel",
    View: onDemand(async () => (await import("./FieldsPanel")).FieldsPanel),
    isOfferedFor: ({ report }) => report.original?.fields !== undefined,
  },
  {
    id: "compiler",
    title: "Compiler",
    kind: "panel",
    View: onDemand(async () => (await import("../compiler/CompilerPane")).CompilerPane),
    isOfferedFor: ({ key }) => key.kind === "source",
    isTall: true,
  },
  {
    id: "text",
    title: "Edit as text",
    kind: "panel",
    View: onDemand(async () => (await import("../editor/AssemblyEditor")).AssemblyEditor),
    isOfferedFor: ({ report }) => !report.log,
  },
];

/** The panes of those kinds that any of the outcomes has. */
export function panesFor(outcomes: Outcome[], ...kinds: Pane["kind"][]): Pane[] {
  return PANES.filter(
    ({ kind, isOfferedFor }) =>
      kinds.includes(kind) && (!isOfferedFor || outcomes.some(isOfferedFor)),
  );
}
