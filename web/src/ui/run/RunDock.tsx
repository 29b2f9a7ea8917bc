// Under the source: the Run bar, the stepper or the chosen instruction, and the output.
import type { JSX } from "preact";
import { columns } from "../../engine/columns";
import {
  clearRun,
  isRunOutOfDate,
  run,
  runPython,
  showSpecialised,
  showsSpecialised,
  start,
  stop,
  timeLimit,
} from "../../run/session";
import { isStepping, moment, recording } from "../../run/stepping";
import { adjust, view } from "../../state/store";
import { Switch } from "../controls/Switch";
import { Inspector } from "../panels/Inspector";
import { Output } from "./Output";
import { StackPane } from "./StackPane";
import { StepControls } from "./StepControls";

function RunBar(): JSX.Element {
  const current = run.value;
  const pythons = columns.value.flatMap(({ python }) => python ?? []);

  return (
    <div class="controls run-bar">
      <button type="button" class="primary" onClick={() => start(false)}>
        Run
      </button>
      <button type="button" disabled={!current?.isRunning} onClick={stop}>
        Stop
      </button>
      <button type="button" onClick={() => start(true)}>
        Step through
      </button>
      <input
        type="text"
        class="call"
        aria-label="Call"
        placeholder="then call, such as f(1, 2)"
        spellcheck={false}
        value={view.value.call}
        onInput={({ currentTarget }) => adjust({ call: currentTarget.value })}
        onKeyDown={({ key }) => key === "Enter" && start(false)}
      />
      {pythons.length > 1 && (
        <select
          aria-label="Version to execute"
          value={pythons.includes(runPython.value) ? runPython.value : pythons[0]}
          onChange={({ currentTarget }) => {
            runPython.value = currentTarget.value;
          }}
        >
          {pythons.map((python) => (
            <option key={python} value={python}>
              on {python}
            </option>
          ))}
        </select>
      )}
      <select
        aria-label="Time limit"
        value={timeLimit.value}
        onChange={({ currentTarget }) => {
          timeLimit.value = Number(currentTarget.value);
        }}
      >
        {[2, 10, 60].map((seconds) => (
          <option key={seconds} value={seconds}>
            for {seconds} s
          </option>
        ))}
      </select>
      {current && (
        <button type="button" class="plain" aria-label="Clear the results" onClick={clearRun}>
          ✕
        </button>
      )}
    </div>
  );
}

/** Python counts characters, not UTF-16 units. */
function OutputSoFar(): JSX.Element {
  const { output = "" } = recording.value?.transcript ?? {};
  const printed = moment.value?.step.printed ?? 0;
  const text = [...output.slice(0, 2 * printed)].slice(0, printed).join("");
  return (
    <div>
      <p class="caption">printed up to this step</p>
      <pre class="so-far">{text.slice(-2000)}</pre>
    </div>
  );
}

function OutputPane(): JSX.Element {
  const current = run.value;
  const canCount = current?.verdict && !current.isRunning && !isRunOutOfDate.value;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <section class="output" aria-label="Output" tabIndex={0}>
      {isStepping.value && <OutputSoFar />}
      {current ? (
        <Output run={current} />
      ) : (
        <p class="quiet">Nothing runs until you ask. Both programs then run in a sandbox.</p>
      )}
      {canCount && (
        <Switch on={showsSpecialised.value} onChange={showSpecialised}>
          Show counts and specialised instructions
        </Switch>
      )}
    </section>
  );
}

export function RunDock(): JSX.Element {
  return (
    <div class={isStepping.value ? "dock stepping" : "dock"}>
      <RunBar />
      {isStepping.value && <StepControls />}
      {isStepping.value ? <StackPane /> : <Inspector />}
      <OutputPane />
    </div>
  );
}
