// The Compiler tab: four stages on the way from source to bytecode, or one of them enlarged.
import type { ComponentChildren, JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { Stage, Stages } from "../../engine/compiler-stages";
import type { Outcome } from "../../state/document";
import { Switch } from "../controls/Switch";
import { Tabs } from "../controls/Tabs";
import { fitsListing, stepDrawing, summaryOf } from "./optimisation";
import { type Drawing, StageGrid } from "./StageGrid";
import { scopeDrawing } from "./scopes";
import { nodeDrawing, tokenDrawing } from "./syntax";
import { neighbourOf, useStages } from "./useStages";
import "./compiler.css";

interface Shown {
  outcome: Outcome;
  stages: Stages;
}

interface BodyProps<Row> extends Shown {
  pick: (stages: Stages) => Stage<Row>;
  drawing: Drawing<Row>;
}

function Body<Row>({ outcome, stages, pick, drawing }: BodyProps<Row>): JSX.Element {
  const { rows, unavailable, isCut } = pick(stages);
  if (unavailable) return <p class="unavailable">{unavailable}</p>;
  const other = neighbourOf(outcome);
  const neighbour = other?.stages && {
    python: other.outcome.report.python,
    rows: pick(other.stages).rows,
  };
  return (
    <>
      <StageGrid outcome={outcome} drawing={drawing} rows={rows} neighbour={neighbour} />
      {isCut && <p class="foot">Only the first {rows.length.toLocaleString("en")} rows.</p>}
    </>
  );
}

function Tokens(shown: Shown): JSX.Element {
  const drawing = useMemo(() => tokenDrawing(shown.outcome), [shown.outcome]);
  return <Body {...shown} pick={({ tokens }) => tokens} drawing={drawing} />;
}

function Tree(shown: Shown): JSX.Element {
  const { outcome, stages } = shown;
  const { folded } = outcome.doc.view.value;
  const drawing = useMemo(() => nodeDrawing(outcome, folded), [outcome, folded]);
  const isUnchanged = stages.folded.rows.length > 0 && !stages.folded.rows.some(({ twin }) => twin);
  const foldsLater = !stages.optimisation.unavailable;
  return (
    <>
      <Body {...shown} pick={(all) => (folded ? all.folded : all.tree)} drawing={drawing} />
      {folded && isUnchanged && (
        <p class="foot">
          Nothing was folded{foldsLater && ". This version folds constants among the instructions"}.
        </p>
      )}
    </>
  );
}

function Scopes(shown: Shown): JSX.Element {
  const drawing = useMemo(() => scopeDrawing(shown.outcome), [shown.outcome]);
  return <Body {...shown} pick={({ scopes }) => scopes} drawing={drawing} />;
}

function Optimisation(shown: Shown): JSX.Element {
  const { outcome, stages } = shown;
  const drawing = useMemo(() => stepDrawing(outcome, stages), [outcome, stages]);
  const fits = useMemo(() => fitsListing(stages.optimisation.rows, outcome), [outcome, stages]);
  if (!fits) return <p class="unavailable">The listing is not what the source compiles to here.</p>;
  return <Body {...shown} pick={({ optimisation }) => optimisation} drawing={drawing} />;
}

function FoldingSwitch({ outcome: { doc } }: Shown): JSX.Element {
  return (
    <Switch on={doc.view.value.folded} onChange={(folded) => doc.adjust({ folded })}>
      After folding
    </Switch>
  );
}

function Summary({ stages: { optimisation } }: Shown): JSX.Element | null {
  const words = useMemo(() => summaryOf(optimisation.rows), [optimisation]);
  return optimisation.rows.length ? (
    <span class="quiet cut" title={words}>
      {words}
    </span>
  ) : null;
}

// Links hold these ids, as `stage`.
const STAGES = [
  { id: "tokens", title: "Tokens", Rows: Tokens },
  { id: "tree", title: "Syntax tree", Rows: Tree, Aside: FoldingSwitch },
  { id: "scopes", title: "Scopes", Rows: Scopes },
  { id: "optimisation", title: "Before optimisation", Rows: Optimisation, Aside: Summary },
];

function Lacking({ children }: { children: ComponentChildren }): JSX.Element {
  return <p class="unavailable">{children}</p>;
}

export function CompilerPane({ outcome: wanted }: { outcome: Outcome }): JSX.Element {
  const { doc } = wanted;
  const { outcome, stages, isLacking, error, retry } = useStages(wanted);
  const enlarged = STAGES.find(({ id }) => id === doc.view.value.stage);
  if (isLacking)
    return <Lacking>This page was saved without these stages, and has no compiler.</Lacking>;
  if (error)
    return (
      <div class="panel" role="alert">
        <p>{error}</p>
        <button type="button" onClick={retry}>
          Retry
        </button>
      </div>
    );
  return (
    <div class="compiler">
      {enlarged && (
        <Tabs
          label="Stage"
          choices={[{ id: "", title: "All stages" }, ...STAGES]}
          chosen={enlarged.id}
          onChoose={(stage) => doc.adjust({ stage })}
        />
      )}
      <div class={enlarged ? "stages enlarged" : "stages"}>
        {(enlarged ? [enlarged] : STAGES).map(({ id, title, Rows, Aside }) => (
          <section key={id} class={`stage-of-${id}`} aria-label={title} aria-busy={!stages}>
            <div class="stage-head">
              <h3>{title}</h3>
              {stages && Aside && <Aside outcome={outcome} stages={stages} />}
              <button
                type="button"
                class="plain"
                aria-label={`Enlarge ${title}`}
                title="Show it alone"
                aria-pressed={Boolean(enlarged)}
                onClick={() => doc.adjust({ stage: enlarged ? "" : id })}
              >
                ⤢
              </button>
            </div>
            {stages ? (
              <Rows outcome={outcome} stages={stages} />
            ) : (
              <Lacking>Waiting for Python {outcome.report.python}…</Lacking>
            )}
          </section>
        ))}
      </div>
      {stages?.lines && (
        <p class="foot">The source is long, so only lines {stages.lines.join(" to ")} are shown.</p>
      )}
    </div>
  );
}
