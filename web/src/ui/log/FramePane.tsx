// The chosen frame: its code beside TorchDynamo's, its graph, its guards, or a panel of the listings.
import { EditorView } from "@codemirror/view";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Outcome } from "../../state/document";
import { Switch } from "../controls/Switch";
import { Tabs } from "../controls/Tabs";
import { BothListings, OneListing } from "../listing/Listings";
import { isNarrowWindow } from "../listing/metrics";
import { OwnRemarks } from "../listing/Remarks";
import { settingsOf } from "../listing/settings";
import { type PaneProps, panesFor } from "../panels/panes";
import type { Choice } from "./choice";
import { processWords } from "./Frames";
import { reader } from "./reader";
import { runOf } from "./run";
import { Trail } from "./Trail";
import { FateBadge, frameTitle } from "./words";

function Text({ label, text }: { label: string; text: string }): JSX.Element {
  const host = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const parent = host.current as HTMLElement;
    const editor = new EditorView({
      parent,
      doc: text,
      extensions: reader(label, label === "Graph"),
    });
    return () => editor.destroy();
  }, [text]);
  return <section class="text" aria-label={label} ref={host} />;
}

function Listings({ outcome }: PaneProps): JSX.Element {
  if (!outcome.report.pieces.length) return <OneListing outcome={outcome} side="original" />;
  if (!isNarrowWindow.value) return <BothListings outcome={outcome} />;
  return (
    <>
      <OneListing outcome={outcome} side="original" />
      <OneListing outcome={outcome} side="rewritten" />
    </>
  );
}

function Tables({ outcome }: PaneProps): JSX.Element {
  return (
    <div class="tables">
      {panesFor([outcome], "table").map(({ id, View }) => (
        <View key={id} outcome={outcome} />
      ))}
    </div>
  );
}

interface Tab {
  /** Links hold the first two as `show`, and the others as `panel`. */
  id: string;
  title: string;
  View: JSX.ElementType;
}

const hasCode = ({ report }: Outcome): boolean => Boolean(report.original || report.pieces.length);

const graphOf = ({ report }: Outcome) => report.log?.chosen.graph;
const guardsOf = ({ report }: Outcome) => report.log?.chosen.guards;
const failuresOf = ({ report }: Outcome) =>
  report.log && runOf(report.log).frame(report.function)?.recompile;

function textTab(id: string, title: string, textOf: typeof graphOf) {
  const View = ({ outcome }: PaneProps) => <Text label={title} text={textOf(outcome) ?? ""} />;
  return { id, title, View, textOf };
}

const FORMS: Tab[] = [
  { id: "instructions", title: "Instructions", View: Listings },
  { id: "python", title: "Python", View: Listings },
];
const TEXTS = [
  textTab("graph", "Graph", graphOf),
  textTab("guards", "Guards", guardsOf),
  textTab("recompile", "Failed guards", failuresOf),
];
const TABLES: Tab = { id: "tables", title: "Tables", View: Tables };

/** Only what the run holds of this frame. */
function tabsFor(outcome: Outcome): Tab[] {
  const texts = TEXTS.filter(({ textOf }) => textOf(outcome));
  const flow = panesFor([outcome], "panel").filter(({ id }) => id === "flow");
  return hasCode(outcome) ? [...FORMS, ...texts, ...flow, TABLES] : texts;
}

export function FramePane({ choice }: { choice: Choice }): JSX.Element {
  const { doc, outcome, run, frame } = choice;
  const { chosenPanel, showsPython, isUnfolded } = settingsOf(doc);
  const tabs = tabsFor(outcome);
  const named = (wanted: string): Tab | undefined => tabs.find(({ id }) => id === wanted);
  const tab =
    named(chosenPanel.value) ?? (showsPython.value ? named("python") : undefined) ?? tabs[0];
  const choose = (id: string): void =>
    doc.adjust(
      id === "python" || id === "instructions" ? { show: id, panel: "split" } : { panel: id },
    );
  // Only bytecode tells a log's version.
  const python = hasCode(outcome) ? `Python ${outcome.report.python}` : "";
  const about = [frame && processWords(run, frame), python].filter(Boolean).join(", ");
  const [column] = doc.columns.value;
  return (
    // biome-ignore lint/a11y/useSemanticElements: a fieldset cannot be laid out as this must be
    <div
      role="group"
      class={`card pane run-frame shows-${tab?.id ?? "nothing"}`}
      aria-label={python || "Frame"}
    >
      <div class="bar">
        <h2 title={frame?.name ?? undefined}>{frame ? frameTitle(frame) : "No frame"}</h2>
        {frame && <FateBadge {...frame} />}
        <span class="quiet">{about}</span>
        {tab && FORMS.includes(tab) && (
          <Switch on={isUnfolded.value} onChange={(unfolded) => doc.adjust({ unfolded })}>
            Unfold
          </Switch>
        )}
        {tab && <Tabs label="Show the frame's" choices={tabs} chosen={tab.id} onChoose={choose} />}
      </div>
      {frame && <Trail choice={choice} frame={frame} />}
      {column && <OwnRemarks column={column} />}
      {tab ? (
        <div class="panel-body">
          <tab.View outcome={outcome} />
        </div>
      ) : (
        <p class="panel quiet">This run holds no bytecode, graph or guards for this frame.</p>
      )}
    </div>
  );
}
