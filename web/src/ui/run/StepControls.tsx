// The buttons and keys that walk a recording.
import type { JSX } from "preact";
import { session } from "../../run/session";
import type { Direction } from "../../run/stepper";
import { stepper } from "../../run/stepping";
import { MOST_STEPS } from "../../run/transcript";

/** With Shift, each goes the other way. */
const KEYS: Record<string, (direction: Direction) => void> = {
  n: stepper.step,
  o: stepper.stepOver,
  h: stepper.toHandOver,
  r: stepper.toChosenRow,
};

export function stepByKey(event: KeyboardEvent): void {
  const isTyping = (event.target as Element).closest(
    "input[type=text], textarea, select, [contenteditable]",
  );
  const hasModifier = event.ctrlKey || event.metaKey || event.altKey;
  const action = KEYS[event.key.toLowerCase()];
  if (!action || isTyping || hasModifier || !stepper.isStepping.peek()) return;
  event.preventDefault();
  action(event.shiftKey ? -1 : 1);
}

function Jump({
  label,
  name,
  go,
}: {
  label: string;
  name: string;
  go: (direction: Direction) => void;
}): JSX.Element {
  return (
    <span class="jump-pair">
      <button
        type="button"
        aria-label={`Previous ${name}`}
        title={`Shift+${label[0]}`}
        onClick={() => go(-1)}
      >
        ‹
      </button>
      <button type="button" aria-label={`Next ${name}`} title={label[0]} onClick={() => go(1)}>
        {label} ›
      </button>
    </span>
  );
}

function ProgramChoice(): JSX.Element | null {
  const programs = session.current.value?.programs ?? [];
  if (programs.length < 2) return null;
  return (
    <select
      aria-label="Program to step through"
      value={stepper.program.value?.title}
      onChange={({ currentTarget }) => {
        stepper.chosen.value = currentTarget.value;
      }}
    >
      {programs.map(({ title }) => (
        <option key={title}>{title}</option>
      ))}
    </select>
  );
}

export function StepControls(): JSX.Element {
  const [index, count] = [stepper.index.value, stepper.moments.value.length];
  const isCapped = (stepper.recording.value?.transcript.steps.length ?? 0) >= MOST_STEPS;
  const program = stepper.program.value;
  const handsOver =
    program?.side === "rewritten" && program.outcome.report.pieces.some(({ resume }) => resume);
  return (
    <div class="step-controls">
      <div class="controls">
        <button type="button" title="Shift+N" onClick={() => stepper.step(-1)}>
          Back
        </button>
        <button type="button" title="N" onClick={() => stepper.step(1)}>
          Forward
        </button>
        <Jump label="Over" name="step in this frame" go={stepper.stepOver} />
        {handsOver && <Jump label="Hand-over" name="hand-over" go={stepper.toHandOver} />}
      </div>
      <div class="controls where">
        <ProgramChoice />
        <input
          type="range"
          aria-label="Step"
          min={0}
          max={count - 1}
          value={index}
          onInput={({ currentTarget }) => stepper.goTo(currentTarget.valueAsNumber)}
        />
        <span class="quiet" title={isCapped ? "No more steps than these are recorded." : undefined}>
          {Math.min(index + 1, count)} of {count}
          {isCapped && "+"}
        </span>
        <button type="button" title="R: to where the chosen row runs" onClick={stepper.toChosenRow}>
          To row
        </button>
      </div>
    </div>
  );
}
