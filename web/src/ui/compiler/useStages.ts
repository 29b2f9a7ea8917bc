// Gets the stages of what a version shows, for as long as the component that asks is on the page.
import { signal } from "@preact/signals";
import { useEffect, useRef, useState } from "preact/hooks";
import { type Stages, stagesOf } from "../../engine/compiler-stages";
import { savedStages } from "../../lessons/handout";
import { type Outcome, perDocument } from "../../state/document";
import { sourceOf } from "../../state/input";
import { messageOf } from "../../state/notices";

// The compiler's worker also answers edits, so it is asked only at a pause in the typing.
const PAUSE = 150;

export interface Staged {
  /** The one that the stages belong to. It may be the last one still, so that typing does not flicker. */
  outcome: Outcome;
  stages?: Stages;
  /** A saved page holds only the stages that were shown when it was saved. */
  isLacking?: boolean;
  error?: string;
}

/** By version, so that each can be marked against its neighbour. */
const shownStagesOf = perDocument(() => signal<Record<string, Staged | undefined>>({}));

const sourceIn = ({ view }: Outcome): string => sourceOf(view.input);
const idIn = ({ report }: Outcome): number => report.original?.id ?? 0;

const isSameCode = (one: Outcome, other: Outcome): boolean =>
  sourceIn(one) === sourceIn(other) && one.report.function === other.report.function;

async function staged(outcome: Outcome): Promise<Staged> {
  const question = [outcome.report.python, sourceIn(outcome), idIn(outcome)] as const;
  try {
    const stages = IS_VIEWER
      ? (savedStages(...question) as Stages | undefined)
      : await stagesOf(...question);
    return { outcome, stages, isLacking: !stages };
  } catch (error) {
    return { outcome, error: messageOf(error) };
  }
}

export function useStages(outcome: Outcome): Staged & { retry: () => void } {
  const { python } = outcome.report;
  const shown = shownStagesOf(outcome.doc);
  const [attempt, setAttempt] = useState(0);
  const asking = useRef<Promise<unknown>>(Promise.resolve());
  const show = (next: Staged | undefined): void => {
    shown.value = { ...shown.peek(), [python]: next };
  };
  useEffect(() => {
    let isWanted = true;
    const askInTurn = async (): Promise<void> => {
      const answer = isWanted && (await staged(outcome));
      if (answer && isWanted) show(answer);
    };
    const isTyping = shown.peek()[python]?.outcome.report.function === outcome.report.function;
    const timer = setTimeout(
      () => {
        asking.current = asking.current.then(askInTurn);
      },
      isTyping ? PAUSE : 0,
    );
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [python, sourceIn(outcome), idIn(outcome), attempt]);
  useEffect(() => () => show(undefined), [python]);

  const retry = (): void => {
    show(undefined);
    setAttempt(attempt + 1);
  };
  const last = shown.value[python];
  if (last?.outcome.key.document !== outcome.key.document) return { outcome, retry };
  return { ...last, retry, ...(isSameCode(last.outcome, outcome) && { outcome }) };
}

/** Of the version before this one or, for the first, of the second. */
export function neighbourOf(outcome: Outcome): Staged | undefined {
  const pythons = outcome.doc.columns.value.map(({ python }) => python ?? "");
  const index = pythons.indexOf(outcome.report.python);
  const other = shownStagesOf(outcome.doc).value[pythons[index ? index - 1 : 1] ?? ""];
  return other && isSameCode(other.outcome, outcome) ? other : undefined;
}
