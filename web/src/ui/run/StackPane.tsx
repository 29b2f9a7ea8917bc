// One moment of a recording: the frames, and the innermost one's stack and locals.
import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import type { Moment } from "../../run/moments";
import { session } from "../../run/session";
import { stepper } from "../../run/stepping";
import { isWhole } from "../../run/transcript";
import { SaveSvg } from "../listing/SaveSvg";

interface SlotValue {
  kind: string;
  what: string;
  text: string;
}

const UNTAKEN: Record<string, string> = {
  null: "NULL",
  method: "self or NULL",
  "loop-index": "loop index or NULL",
  "with-exit": "self or NULL",
  lasti: "lasti",
  "saved-exception": "saved exception state",
};

/** From the top. */
function slotsOf({ site, step }: Moment): SlotValue[] {
  let next = 0;
  return site.slots.map(({ kind, what, taken }) => ({
    kind: taken ? "value" : "null",
    what,
    text: taken ? (step.values[next++] ?? "") : (UNTAKEN[kind] ?? what),
  }));
}

function localsOf({ site, step }: Moment): [name: string, text: string][] {
  const { variables } = site;
  const values = step.values.slice(step.values.length - variables.length);
  return variables.flatMap(({ name }, nth): [string, string][] => {
    const text = values[nth];
    return typeof text === "string" ? [[name, text]] : [];
  });
}

const LEAVING = {
  returns: ", which returns",
  raises: ", which raises",
  suspends: ", which suspends the frame",
  delegates: ", which passes on all that the top value yields, until that ends",
};

/** A return takes the top of the stack, unless its operand is the value. */
function returnedBy(now: Moment): string | undefined {
  return now.site.pops ? slotsOf(now)[0]?.text : stepper.instructionOf(now)?.meaning;
}

/** What has just happened, if that is more than that an instruction ran. */
function eventAt(now: Moment, name: string): string {
  const { before, starts, site } = now;
  if (stepper.isHandOver(now)) return `Hand-over: ${name} starts with these values.`;
  if (starts) return `${name} is called.`;
  if (before && site.catches)
    return `${stepper.instructionOf(before)?.op} raised, and the stack is unwound to a handler.`;
  if (before?.site.leaves === "suspends") return `${name} was suspended, and goes on.`;
  if (before?.site.leaves === "delegates") return `${name} has waited, and goes on.`;
  return "";
}

function sentenceFor(now: Moment): string {
  const { ending, site } = now;
  const name = stepper.listingOf(site.code)?.name ?? "?";
  const op = stepper.instructionOf(now)?.op;
  if (ending?.how === "returned") return `${name} has returned ${returnedBy(now)}.`;
  if (ending)
    return `${op} raised ${ending.exception}. Nothing in ${name} handles it, so it leaves the frame.`;
  const next = `Next: ${op}${site.leaves ? LEAVING[site.leaves] : ""}.`;
  return `${eventAt(now, name)} ${next}`.trim();
}

/** How many slots the last instruction left as they were. */
function keptOf({ site, before }: Moment): number {
  if (!before) return site.depth;
  if (site.catches) return Math.max(0, site.depth - 1);
  return Math.min(site.depth, before.site.depth - before.site.pops);
}

function poppedAt(now: Moment): SlotValue[] {
  const { before, ending, site } = now;
  if (ending) return slotsOf(now);
  return before && !site.catches ? slotsOf(before).slice(0, before.site.depth - keptOf(now)) : [];
}

function Slots({ now }: { now: Moment }): JSX.Element {
  const depth = now.ending ? 0 : now.site.depth;
  const slots = now.ending ? [] : slotsOf(now);
  const kept = keptOf(now);
  const popped = poppedAt(now).map(({ text }) => text);
  return (
    <figure class="stack">
      {popped.length > 0 && <p class="popped">popped {popped.reverse().join(", ")}</p>}
      <ol>
        {slots.map(({ kind, what, text }, nth) => (
          <li key={depth - nth} class={depth - nth > kept ? `${kind} pushed` : kind} title={what}>
            <code>{text}</code>
          </li>
        ))}
        {depth > slots.length && <li>… {depth - slots.length} more</li>}
      </ol>
      <figcaption>{slots.length ? "stack" : "stack: empty"}</figcaption>
    </figure>
  );
}

function Locals({ now }: { now: Moment }): JSX.Element {
  const earlier = now.before && !now.ending ? new Map(localsOf(now.before)) : undefined;
  return (
    <ul class="values" aria-label="Locals">
      {localsOf(now).map(([name, text]) => (
        <li key={name} class={earlier && earlier.get(name) !== text ? "pushed" : ""}>
          <b>{name}</b> = {text}
        </li>
      ))}
      {now.step.handling && <li class="raised">handling {now.step.handling}</li>}
    </ul>
  );
}

/** Whether the program went on after this moment, unrecorded. */
function isCutOff(now: Moment): boolean {
  const transcript = stepper.recording.value?.transcript;
  return Boolean(transcript && !isWhole(transcript)) && now === stepper.moments.value.at(-1);
}

function Frame({ now }: { now: Moment }): JSX.Element {
  const stacks = useRef<HTMLDivElement>(null);
  return (
    <>
      <div class="frames">
        <p>
          <span class="quiet">Frames:</span> <code>{stepper.frameNames(now).join(" › ")}</code>
        </p>
        <SaveSvg name="stack" of={() => stacks.current} />
      </div>
      <p aria-live="polite">
        {sentenceFor(now)}
        {isCutOff(now) && " The recording ends here, but the program went on."}
      </p>
      <div class="stacks" ref={stacks}>
        <Slots now={now} />
        <Locals now={now} />
      </div>
    </>
  );
}

export function StackPane(): JSX.Element {
  const now = stepper.moment.value;
  const name = stepper.program.value?.outcome.report.function;
  const advice = session.current.value?.isStopped ? "" : " Call it in the source, or give a call.";
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <section class="stack-pane" aria-label="Stack" tabIndex={0}>
      {now ? (
        <Frame now={now} />
      ) : (
        <p class="empty">
          {name} did not run.{advice}
        </p>
      )}
    </section>
  );
}
