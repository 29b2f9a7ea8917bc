// Walks a recorded run, forwards and backwards, and chooses each instruction in the listings.
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Outcome } from "../engine/columns";
import { endOf, focusOn } from "../model/light";
import type { Step, Transcript } from "../run/transcript";
import { adjust } from "../state/store";

function eventWords(
  { event, detail }: Step,
  name: string,
  isResume: boolean,
  op: string,
): string {
  if (event === "call")
    return isResume ? `Hand-over: ${name} starts with these values.` : `${name} is called.`;
  if (event === "exception")
    return `${op} raises ${detail}; the stack unwinds to a handler, or the frame is left.`;
  return event === "return"
    ? `${name} ends${detail === "None" ? "" : `, and gives ${detail}`}.`
    : `Next: ${op}, in ${name}.`;
}

export function Stepper({
  outcome: { report },
  transcripts,
}: {
  outcome: Outcome;
  transcripts: Transcript[];
}): JSX.Element {
  const [side, setSide] = useState(1);
  const [index, setIndex] = useState(0);
  const steps = transcripts[side]?.steps ?? [];
  const current = steps[index];
  const piece = side ? report.pieces.findIndex(({ id }) => id === current?.code) : undefined;
  const listing = piece === undefined ? report.original : report.pieces[piece];
  const instruction = listing?.instructions.find((one) => current && endOf(one) > current.offset);
  useEffect(() => {
    if (instruction) adjust({ selection: focusOn(report.python, piece, instruction) });
  }, [instruction]);
  if (!current)
    return (
      <p class="empty">{report.function} did not run. Call it in the source, or give a call.</p>
    );
  const locals = steps.slice(0, index + 1).findLast((step) => step.locals)?.locals ?? [];
  const go = (to: number): void => setIndex(Math.max(0, Math.min(to, steps.length - 1)));
  const switchSide = (to: number): void => {
    setSide(to);
    setIndex(0);
  };
  return (
    <div class="stepper">
      <div class="controls">
        <select
          aria-label="Program to step through"
          value={side}
          onChange={({ currentTarget }) => switchSide(Number(currentTarget.value))}
        >
          <option value={0}>original</option>
          <option value={1}>rewritten</option>
        </select>
        <button type="button" onClick={() => go(index - 1)}>
          ◂ Back
        </button>
        <button type="button" onClick={() => go(index + 1)}>
          Forward ▸
        </button>
        <input
          type="range"
          aria-label="Step"
          min={0}
          max={steps.length - 1}
          value={index}
          onInput={({ currentTarget }) => go(currentTarget.valueAsNumber)}
        />
        <span class="quiet">
          {index + 1} of {steps.length}
          {steps.length >= 20_000 && " (the most that are recorded)"}
        </span>
      </div>
      <p aria-live="polite">
        {eventWords(
          current,
          listing?.name ?? "?",
          Boolean(report.pieces[piece ?? -1]?.resume),
          instruction?.op ?? "?",
        )}
      </p>
      <ul class="values">
        {locals.slice(0, 200).map(([name, value]) => (
          <li key={name}>
            <b>{name}</b> = {value}
          </li>
        ))}
      </ul>
    </div>
  );
}
