// One moment of a recording: the frames, and the innermost one's stack and locals.
import type { JSX } from "preact";
import { run } from "../../run/session";
import {
  instructionOf,
  isHandOver,
  type Moment,
  moment,
  momentBefore,
  steppedSide,
} from "../../run/stepping";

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
  return (site.slots ?? []).map(({ kind, what, taken }) => ({
    kind: taken ? "value" : "null",
    what,
    text: taken ? (step.values[next++] ?? "") : (UNTAKEN[kind] ?? what),
  }));
}

function localsOf({ site, step }: Moment): [name: string, text: string][] {
  const { variables = [] } = site;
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
};

function sentenceFor(now: Moment, before: Moment | undefined): string {
  const name = now.listing?.name ?? "?";
  const next = `Next: ${instructionOf(now)?.op}${now.site.leaves ? LEAVING[now.site.leaves] : ""}.`;
  if (isHandOver(now)) return `Hand-over: ${name} starts with these values. ${next}`;
  if (now.site.starts) return `${name} is called. ${next}`;
  if (before?.site.leaves === "suspends") return `${name} was suspended, and goes on. ${next}`;
  if (before && now.site.catches)
    return `${instructionOf(before)?.op} raised, and the stack is unwound to a handler. ${next}`;
  return next;
}

/** How many slots the last instruction left as they were. */
function keptOf(now: Moment, before: Moment | undefined): number {
  if (!before) return now.site.depth;
  if (now.site.catches) return Math.max(0, now.site.depth - 1);
  return Math.min(now.site.depth, before.site.depth - before.site.pops);
}

function frameNames({ step }: Moment): string[] {
  const report = run.value?.outcome?.report;
  const listings = steppedSide.value === "original" ? [report?.original] : (report?.pieces ?? []);
  return step.frames.flatMap((id) => listings.find((one) => one?.id === id)?.name ?? []).reverse();
}

function Slots({ now, before }: { now: Moment; before: Moment | undefined }): JSX.Element {
  const slots = slotsOf(now);
  const kept = keptOf(now, before);
  const popped =
    before && !now.site.catches ? slotsOf(before).slice(0, before.site.depth - kept) : [];
  return (
    <figure class="stack">
      {popped.length > 0 && (
        <p class="popped">
          popped{" "}
          {popped
            .map(({ text }) => text)
            .reverse()
            .join(", ")}
        </p>
      )}
      <ol>
        {slots.map(({ kind, what, text }, nth) => (
          <li
            key={now.site.depth - nth}
            class={now.site.depth - nth > kept ? `${kind} pushed` : kind}
            title={what}
          >
            <code>{text}</code>
          </li>
        ))}
        {now.site.depth > slots.length && <li>… {now.site.depth - slots.length} more</li>}
      </ol>
      <figcaption>{slots.length ? "stack" : "stack: empty"}</figcaption>
    </figure>
  );
}

function Frame({ now }: { now: Moment }): JSX.Element {
  const before = momentBefore.value;
  const earlier = new Map(before ? localsOf(before) : []);
  return (
    <>
      <p class="frames">
        <span class="quiet">Frames:</span> <code>{frameNames(now).join(" › ")}</code>
      </p>
      <p aria-live="polite">{sentenceFor(now, before)}</p>
      <div class="stacks">
        <Slots now={now} before={before} />
        <ul class="values" aria-label="Locals">
          {localsOf(now).map(([name, text]) => (
            <li key={name} class={before && earlier.get(name) !== text ? "pushed" : ""}>
              <b>{name}</b> = {text}
            </li>
          ))}
          {now.step.handling && <li class="raised">handling {now.step.handling}</li>}
        </ul>
      </div>
    </>
  );
}

export function StackPane(): JSX.Element {
  const now = moment.value;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <section class="stack-pane" aria-label="Stack" tabIndex={0}>
      {now ? (
        <Frame now={now} />
      ) : (
        <p class="empty">
          {run.value?.outcome?.report.function} did not run. Call it in the source, or give a call.
        </p>
      )}
    </section>
  );
}
