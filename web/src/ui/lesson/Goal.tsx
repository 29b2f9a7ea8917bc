// An exercise's goal, checked against what is on the screen.
import type { JSX } from "preact";
import type { Lesson } from "../../lessons/course";
import { type Attempt, type Condition, isMet, needsRun, wordsFor } from "../../lessons/goal";
import { page } from "../../page";
import { session } from "../../run/session";
import { secondView } from "../../state/comparison";
import { Prose } from "../controls/Prose";

/** Of two programs, the goal is about the second. */
export function attemptAt({ view }: Lesson): Attempt {
  const doc = (view.other && page.second.value) || page.main;
  const given = view.other ? secondView(view) : view;
  const { python } = session.request.value;
  const current = doc.outcomes.value.filter(doc.isCurrent);
  const outcome = current.find(
    ({ report }) => report.python === python || doc.kind.value !== "source",
  );
  const run = session.current.value;
  const last = run?.programs.at(-1);
  // Otherwise any result could be had by typing it as the call.
  const isAsAsked = last?.outcome.doc === doc && last.call === given.call.trim();
  const hasEnded = run && !run.activity && !run.isStopped && run.transcripts.length > 0;
  const isFunctionAsAsked = !given.function || outcome?.report.function === given.function;
  return {
    outcome: isFunctionAsAsked ? outcome : undefined,
    run: isAsAsked && hasEnded ? run : undefined,
    given,
  };
}

export const isGoalMet = (conditions: Condition[], attempt: Attempt): boolean =>
  conditions.every((condition) => isMet(condition, attempt));

function stateOf(met: boolean | undefined): [kind: string, sign: string, words: string] {
  if (met === undefined) return ["open", "○", "not checked yet"];
  return met ? ["right", "✓", "met"] : ["wrong", "✗", "not met"];
}

function Advice({ conditions, attempt }: Props): JSX.Element {
  if (isGoalMet(conditions, attempt)) return <strong class="right">Goal met.</strong>;
  if (attempt.run || !conditions.some(needsRun)) return <span class="quiet">Not yet.</span>;
  const call = attempt.given.call.trim();
  const how = call ? `with the call \`${call}\`` : "with no call";
  return (
    <span class="quiet">
      <Prose text={`Press Run, ${how}, to check.`} />
    </span>
  );
}

interface Props {
  conditions: Condition[];
  attempt: Attempt;
}

export function Goal({ conditions, attempt }: Props): JSX.Element {
  return (
    <div class="goal">
      <strong>Goal:</strong>
      <ul>
        {conditions.map((condition, nth) => {
          const [kind, sign, words] = stateOf(isMet(condition, attempt));
          return (
            <li key={nth}>
              <span class={kind} role="img" aria-label={words}>
                {sign}
              </span>{" "}
              <Prose text={wordsFor(condition)} />
            </li>
          );
        })}
      </ul>
      <p aria-live="polite">
        <Advice conditions={conditions} attempt={attempt} />
      </p>
    </div>
  );
}
