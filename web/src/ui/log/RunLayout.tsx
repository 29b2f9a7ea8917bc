// The page for a run of torch.compile: its causes or frames in a list, the source of the chosen
// place with the reason beside it, and below them the frame that broke there.
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { page } from "../../page";
import type { Document } from "../../state/document";
import { programOf } from "../../state/view";
import { Divider } from "../controls/Divider";
import { Tabs } from "../controls/Tabs";
import { LessonCard } from "../lesson/LessonCard";
import { OwnRemarks } from "../listing/Remarks";
import { DocumentContext } from "../shell/document-context";
import { Notices } from "../shell/Notices";
import { Causes } from "./Causes";
import { Comparison } from "./Comparison";
import { type Choice, choiceOf, openOnWorst } from "./choice";
import { Details } from "./Details";
import { FramePane } from "./FramePane";
import { Frames } from "./Frames";
import { SourcePane } from "./SourcePane";
import "./run.css";

const ORDERS = [
  { id: "cause", title: "By cause" },
  { id: "frame", title: "By frame" },
] as const;

function swapRuns(): void {
  const view = page.main.view.peek();
  if (view.other) page.main.step({ ...view.other, other: programOf(view) });
}

interface Props {
  choice: Choice;
  onShow: (doc: Document) => void;
}

function Summary({ choice: { doc, run }, onShow }: Props): JSX.Element {
  const second = page.second.value;
  const { file } = doc.view.value;
  const { ranks, headline } = run.log;
  const named = (one: Document, when: string) => {
    const name = one.view.value.file;
    return { id: one.role, title: name ? `${when}: ${name}` : when };
  };
  return (
    <div class="run-summary">
      {second ? (
        <>
          <Tabs
            label="Run to show"
            look="segments"
            choices={[named(page.main, "Before"), named(second, "After")]}
            chosen={doc.role}
            onChoose={(role) => onShow(role === "main" ? page.main : second)}
          />
          <button type="button" class="plain" onClick={swapRuns}>
            Swap
          </button>
        </>
      ) : (
        file && <code>{file}</code>
      )}
      <h2>{headline}</h2>
      {ranks.length > 1 && !headline.includes("rank") && (
        <span class="quiet">on {ranks.length} ranks</span>
      )}
    </div>
  );
}

function Changes({ choice, onShow }: Props): JSX.Element | null {
  const second = page.second.value;
  const [before, after] = [choiceOf(page.main).value, second && choiceOf(second).value];
  if (before && after)
    return <Comparison before={before} after={after} shown={choice} onShow={onShow} />;
  const column = second?.columns.value[0];
  if (column?.outcome.value) return <p role="alert">The second input is not a run.</p>;
  return column ? <OwnRemarks column={column} /> : null;
}

function Overview({ choice, onShow }: Props): JSX.Element {
  const { doc, run } = choice;
  const { byFrame } = doc.view.value;
  const List = byFrame ? Frames : Causes;
  return (
    <section class="card pane run-overview" aria-label="Overview">
      <div class="bar">
        <Tabs
          label="List the run"
          choices={ORDERS}
          chosen={byFrame ? "frame" : "cause"}
          onChoose={(order) => doc.adjust({ byFrame: order === "frame" })}
        />
      </div>
      <div class="lists" key={String(byFrame)}>
        {!byFrame && <Changes choice={choice} onShow={onShow} />}
        <List choice={choice} />
        {run.log.advice && <p class="message">{run.log.advice}</p>}
      </div>
    </section>
  );
}

function Panes({ choice, onShow }: Props): JSX.Element {
  const { doc } = choice;
  useEffect(() => openOnWorst(choice), [doc, choice.outcome.input]);
  return (
    <DocumentContext.Provider value={doc}>
      <Summary choice={choice} onShow={onShow} />
      <div class="run-body">
        <div class="run-side">
          <LessonCard />
          <Overview choice={choice} onShow={onShow} />
        </div>
        <Divider name="side" axis="x" label="Width of the overview" />
        <div class="run-stage">
          <div class="run-place">
            <SourcePane key={doc.id.value} choice={choice} />
            <Details choice={choice} />
          </div>
          <Divider name="source" axis="y" label="Height of the source" />
          <FramePane choice={choice} />
        </div>
      </div>
    </DocumentContext.Provider>
  );
}

export function RunLayout(): JSX.Element {
  const [wanted, show] = useState(page.main);
  const doc = page.documents.value.includes(wanted) ? wanted : page.main;
  const choice = choiceOf(doc).value ?? choiceOf(page.main).value;
  return (
    <div class="run">
      <Notices />
      {choice ? <Panes choice={choice} onShow={show} /> : <p role="status">Reading the run…</p>}
    </div>
  );
}
