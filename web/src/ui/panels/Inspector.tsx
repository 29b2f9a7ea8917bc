// The chosen instruction: what it does, and the stack and locals around it.
import type { JSX } from "preact";

import type { Instruction, StackSlot, StateReport } from "../../../../wasm/report";
import { breakAt, toggleInstruction, whyNoBreak } from "../../engine/breaks";
import { instructionsIn, isCodeFocus, selectionOf } from "../../model/light";
import { opcodeBytes, positionWords } from "../../model/words";
import { page } from "../../page";
import { countsOf } from "../../run/session";
import type { Outcome } from "../../state/document";
import { useAnswer } from "../listing/useAnswer";

const MOST_SLOTS = 30;

function Stack({
  title,
  slots,
}: {
  title: string;
  slots: StackSlot[] | undefined;
}): JSX.Element | null {
  return !slots ? null : (
    <figure class="stack">
      <ol>
        {slots.slice(0, MOST_SLOTS).map(({ kind, what, producers }, index) => (
          <li
            key={`${slots.length - index} ${what}`}
            class={kind}
            title={`${kind}, from offset ${producers.join(" or ")}`}
          >
            {what}
          </li>
        ))}
        {slots.length > MOST_SLOTS && <li>… {slots.length - MOST_SLOTS} more</li>}
      </ol>
      <figcaption>
        {title}
        {!slots.length && ": empty"}
      </figcaption>
    </figure>
  );
}

function Locals({ variables = [] }: Pick<StateReport, "variables">): JSX.Element {
  const live = variables.filter((one) => one.live);
  const remark = { bound: "", unbound: " (unbound)", either: " (may be unbound)" };
  const names = live
    .slice(0, 100)
    .map(({ name, cell, binding }) => name + (cell ? " (cell)" : remark[binding ?? "bound"]));
  return (
    <p>
      <span class="quiet">Live locals:</span> <code>{names.join(", ") || "none"}</code>
    </p>
  );
}

function BreakControl({ outcome, offset }: { outcome: Outcome; offset: number }): JSX.Element {
  const isSet = breakAt(outcome, offset);
  const refusal = whyNoBreak(outcome, offset);
  if (refusal && !isSet) return <p class="quiet">No break can go here: {refusal}.</p>;
  return (
    <p>
      <button type="button" onClick={() => toggleInstruction(outcome, offset)}>
        {isSet ? "Clear the break" : "Break here"}
      </button>
    </p>
  );
}

function Details({
  outcome,
  piece,
  instruction,
}: {
  outcome: Outcome;
  piece: number | undefined;
  instruction: Instruction;
}): JSX.Element {
  const { doc, report } = outcome;
  const { op, offset, purpose, position, origin, meaning } = instruction;
  const id = (piece === undefined ? report.original : report.pieces[piece])?.id;
  const side = piece === undefined ? "original" : "rewritten";
  const state = useAnswer<StateReport>(outcome, side, "state", {
    function: `@${id}`,
    at: offset,
  }).report;
  const known = countsOf(doc).value;
  const uncounted = known?.python === report.python && known.at(piece, offset)?.uncounted;
  return (
    <>
      <div class="bar">
        <h2>
          <code>{op}</code>
        </h2>
        <span class="quiet">
          offset {offset}
          {origin !== undefined && origin !== offset && ` (was ${origin})`} ·{" "}
          {positionWords(position)} · <code>{opcodeBytes(instruction)}</code>
        </span>
        <button
          type="button"
          class="plain"
          aria-label="Close"
          onClick={() => doc.adjust({ selection: undefined })}
        >
          ✕
        </button>
      </div>
      <div class="panel">
        <p>
          {report.glossary[op]}{" "}
          <a
            href={`https://docs.python.org/${report.python}/library/dis.html#opcode-${op}`}
            target="_blank"
            rel="noreferrer"
          >
            {report.python} docs
          </a>
        </p>
        {meaning && meaning.length > 40 && <code>{meaning}</code>}
        {purpose && <p class="purpose">Here it {purpose}.</p>}
        {uncounted && <p class="quiet">{uncounted}</p>}
        {state?.reachable === false && <p class="quiet">No path is known to reach it.</p>}
        <div class="stacks">
          <Stack title="before" slots={state?.before} />
          <Stack title="after" slots={state?.after} />
          <Stack title="if it jumps" slots={state?.afterJump} />
        </div>
        {state?.reachable && <Locals variables={state.variables} />}
        {piece === undefined && !report.log && <BreakControl outcome={outcome} offset={offset} />}
      </div>
    </>
  );
}

export function Inspector(): JSX.Element {
  const doc = page.documents.value.find((one) => isCodeFocus(selectionOf(one).value)) ?? page.main;
  const selection = selectionOf(doc).value;
  const focus = isCodeFocus(selection) ? selection : undefined;
  const outcome = doc.outcomes.value.find(({ report }) => report.python === focus?.python);
  const [instruction] = focus ? instructionsIn(focus, doc.outcomes.value) : [];
  return (
    <section
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
      tabIndex={0}
      class={instruction ? "inspector" : "inspector idle"}
      aria-label="Chosen instruction"
      aria-live="polite"
    >
      {outcome && instruction ? (
        <Details outcome={outcome} piece={focus?.piece} instruction={instruction} />
      ) : (
        <p class="empty">
          Choose an instruction to see what it does, and the stack before and after it.
        </p>
      )}
    </section>
  );
}
