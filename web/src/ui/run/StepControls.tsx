// The buttons and keys that walk a recording.
import type { JSX } from "preact";
import type { Side } from "../../engine/core";
import { SIDES } from "../../run/recording";
import { MOST_STEPS } from "../../run/sandbox";
import {
  goTo,
  isHandOver,
  moments,
  recording,
  runToChosenRow,
  seek,
  stepIndex,
  stepOver,
  steppedSide,
} from "../../run/stepping";

/** With Shift, each goes the other way. */
const KEYS: Record<string, (direction: 1 | -1) => void> = {
  n: (direction) => goTo(stepIndex.peek() + direction),
  o: stepOver,
  h: (direction) => seek(direction, isHandOver),
  r: runToChosenRow,
};

export function stepByKey(event: KeyboardEvent): void {
  const isTyping = (event.target as Element).closest("input[type=text], select, [contenteditable]");
  const action = KEYS[event.key.toLowerCase()];
  if (!action || isTyping || !recording.peek() || event.ctrlKey || event.metaKey || event.altKey)
    return;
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
  go: (direction: 1 | -1) => void;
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

export function StepControls(): JSX.Element {
  const count = moments.value.length;
  const isCapped = (recording.value?.transcript.steps.length ?? 0) >= MOST_STEPS;
  const switchSide = (side: string): void => {
    steppedSide.value = side as Side;
  };
  return (
    <div class="step-controls">
      <div class="controls">
        <button type="button" title="Shift+N" onClick={() => goTo(stepIndex.value - 1)}>
          Back
        </button>
        <button type="button" title="N" onClick={() => goTo(stepIndex.value + 1)}>
          Forward
        </button>
        <Jump label="Over" name="step in this frame" go={stepOver} />
        <Jump label="Hand-over" name="hand-over" go={(direction) => seek(direction, isHandOver)} />
      </div>
      <div class="controls">
        <select
          aria-label="Program to step through"
          value={steppedSide.value}
          onChange={({ currentTarget }) => switchSide(currentTarget.value)}
        >
          {SIDES.map((side) => (
            <option key={side}>{side}</option>
          ))}
        </select>
        <input
          type="range"
          aria-label="Step"
          min={0}
          max={count - 1}
          value={stepIndex.value}
          onInput={({ currentTarget }) => goTo(currentTarget.valueAsNumber)}
        />
        <span class="quiet" title={isCapped ? "No more steps than these are recorded." : undefined}>
          {Math.min(stepIndex.value + 1, count)} of {count}
          {isCapped && "+"}
        </span>
        <button type="button" title="R: to where the chosen row runs" onClick={runToChosenRow}>
          To row
        </button>
      </div>
    </div>
  );
}
