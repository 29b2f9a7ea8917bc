// Under the source: the Run bar, the stepper or the chosen instruction, and the output.
import type { JSX } from "preact";
import { handoutOfPage } from "../../lessons/handout";
import { page } from "../../page";
import { session } from "../../run/session";
import { isStepping } from "../../run/stepping";
import { isStackOnStage } from "../listing/settings";
import { Inspector } from "../panels/Inspector";
import { onDemand } from "../panels/on-demand";
import { RunBar } from "./RunBar";
import { StepControls } from "./StepControls";
import "../../styles/run.css";

const Output = onDemand(async () => (await import("./results")).Output);
const StackPane = onDemand(async () => (await import("./results")).StackPane);

export function StackOrInspector(): JSX.Element {
  return isStepping.value ? <StackPane /> : <Inspector />;
}

function invitation(): string {
  if (!IS_VIEWER) return "Nothing runs until you ask, and then only in a sandbox.";
  if (handoutOfPage().runs.length)
    return "This page holds a recording. Run and Step through play it back, with no Python.";
  return "A saved page has no Python, and this one holds no recording.";
}

function OutputPane(): JSX.Element {
  const run = session.run.value;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <section class="output" aria-label="Output" tabIndex={0}>
      {run ? (
        <Output run={run} />
      ) : (
        <p class={IS_VIEWER ? "quiet" : "quiet awaiting"}>{invitation()}</p>
      )}
    </section>
  );
}

export function RunDock(): JSX.Element {
  return (
    <div class={isStepping.value ? "dock stepping" : "dock"}>
      <RunBar />
      {isStepping.value && <StepControls />}
      {!isStackOnStage(page.main).value && <StackOrInspector />}
      <OutputPane />
    </div>
  );
}
