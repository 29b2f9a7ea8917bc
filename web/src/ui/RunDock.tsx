import { computed } from "@preact/signals";
import type { JSX } from "preact";
import { columns } from "../engine/columns";
import { clearRun, isRunOutOfDate, run, runPython, start, stop, timeLimit } from "../run/session";
import { adjust, view } from "../state/store";
import { Output } from "./Output";
import { Stepper } from "./Stepper";

export const isStepping = computed(() =>
  Boolean(run.value?.records && !run.value.isRunning && run.value.transcripts.length && !isRunOutOfDate.value),
);

export function RunBar(): JSX.Element {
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

export function StepControls(): JSX.Element | null {
  const current = run.value;
  return isStepping.value && current?.outcome ? (
    <Stepper outcome={current.outcome} transcripts={current.transcripts} />
  ) : null;
}

export function StackPane(): JSX.Element {
  return <section class="stack-pane" aria-label="Stack" />;
}

export function OutputPane(): JSX.Element {
  const current = run.value;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <section class="output" aria-label="Output" tabIndex={0}>
      {current ? (
        <Output run={current} />
      ) : (
        <p class="quiet">
          Nothing runs until you ask. Both programs then run in a sandbox, and are compared here.
        </p>
      )}
    </section>
  );
}

export function RunDock(): JSX.Element {
  return (
    <div class="dock">
      <RunBar />
      <StepControls />
      <OutputPane />
    </div>
  );
}
