// The buttons that run, and what they run with.
import type { JSX } from "preact";
import { page } from "../../page";
import { session } from "../../run/session";
import { pythonsOf } from "../../run/session-state";
import type { Document } from "../../state/document";

const TIME_LIMITS = [2, 10, 60];

interface CallProps {
  doc: Document;
  label: string;
  placeholder: string;
  value: string;
}

function CallBox({ doc, label, placeholder, value }: CallProps): JSX.Element {
  return (
    <input
      type="text"
      class="call"
      aria-label={label}
      placeholder={placeholder}
      spellcheck={false}
      value={value}
      onFocus={session.prepare}
      onInput={({ currentTarget }) => doc.adjust({ call: currentTarget.value })}
      onKeyDown={({ key }) => key === "Enter" && session.start(false)}
    />
  );
}

function VersionChoice(): JSX.Element | null {
  const pythons = pythonsOf(page.documents.value);
  if (pythons.length < 2) return null;
  const choose = (python: string): void => {
    session.chosenPython.value = python;
    session.prepare();
  };
  return (
    <select
      aria-label="Version to execute"
      value={session.request.value.python}
      onChange={({ currentTarget }) => choose(currentTarget.value)}
    >
      {pythons.map((python) => (
        <option key={python} value={python}>
          on {python}
        </option>
      ))}
    </select>
  );
}

function TimeLimit(): JSX.Element {
  return (
    <select
      aria-label="Time limit"
      value={session.timeLimit.value}
      onChange={({ currentTarget }) => {
        session.timeLimit.value = Number(currentTarget.value);
      }}
    >
      {TIME_LIMITS.map((seconds) => (
        <option key={seconds} value={seconds}>
          for {seconds} s
        </option>
      ))}
    </select>
  );
}

export function RunBar(): JSX.Element {
  const run = session.run.value;
  const { call, other } = page.main.view.value;
  const second = page.second.value;
  const showsInterest = { onPointerEnter: session.prepare, onFocus: session.prepare };
  return (
    <div class="controls run-bar">
      <button type="button" class="primary" onClick={() => session.start(false)} {...showsInterest}>
        Run
      </button>
      <button type="button" disabled={!run?.activity} onClick={session.stop}>
        Stop
      </button>
      <button type="button" onClick={() => session.start(true)} {...showsInterest}>
        Step through
      </button>
      <CallBox doc={page.main} label="Call" placeholder="then call, such as f(1, 2)" value={call} />
      {second && (
        <CallBox
          doc={second}
          label="Expression for the second program"
          placeholder="the second's, if it differs"
          value={other?.call ?? ""}
        />
      )}
      <VersionChoice />
      {!IS_VIEWER && <TimeLimit />}
      {run && (
        <button type="button" class="plain" aria-label="Clear the results" onClick={session.clear}>
          ✕
        </button>
      )}
    </div>
  );
}
