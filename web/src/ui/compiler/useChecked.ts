// Checks the texts of a Python view with their version's compiler, once the typing pauses.
import { useEffect, useMemo, useState } from "preact/hooks";
import type { Decompiled } from "../../../../wasm/report";
import { type Check, checkText } from "../../engine/compiler-check";
import type { Side } from "../../engine/core";
import type { Outcome } from "../../state/document";

// The compiler's worker also answers edits, and those come first.
const PAUSE = 400;
// In characters. A longer text would keep the worker from the next edit for too long.
const MOST_CHECKED = 200_000;

/** A string says why there is no text. */
type Text = Decompiled | string;

export interface Checked {
  /** One that failed the check is no longer exact. */
  texts: Text[];
  /** What the check found, if all of them passed it. */
  assurance: string;
}

function amended(text: Text, check: Check | undefined): Text {
  const isFaulty = typeof text !== "string" && check && "fault" in check;
  return isFaulty ? { ...text, exact: false, reason: check.fault } : text;
}

function assuranceOf(checks: (Check | undefined)[]): string {
  const verdicts = checks.map((check) => check && "verdict" in check && check.verdict);
  if (!verdicts.length || !verdicts.every(Boolean)) return "";
  return `compiles back to ${verdicts.includes("equivalent") ? "equivalent" : "the same"} instructions`;
}

/** `texts` must be those of `outcome`. */
export function useChecked(outcome: Outcome, side: Side, texts: Text[]): Checked {
  const [done, setDone] = useState<{ texts: Text[]; checks: (Check | undefined)[] }>();
  useEffect(() => {
    let isWanted = true;
    const checkInTurn = async (): Promise<void> => {
      const checks: (Check | undefined)[] = [];
      for (const text of texts) {
        if (!isWanted || !outcome.doc.isCurrent(outcome)) return;
        const isWorthIt = typeof text !== "string" && text.text.length <= MOST_CHECKED;
        // If Python cannot be loaded, the column says so. The text is then just unchecked.
        checks.push(
          isWorthIt ? await checkText(outcome, side, text).catch(() => undefined) : undefined,
        );
      }
      if (isWanted) setDone({ texts, checks });
    };
    const timer = setTimeout(checkInTurn, PAUSE);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [texts]);
  return useMemo(() => {
    const checks = done?.texts === texts ? done.checks : [];
    const hasFault = checks.some((check) => check && "fault" in check);
    return {
      texts: hasFault ? texts.map((text, index) => amended(text, checks[index])) : texts,
      assurance: assuranceOf(checks),
    };
  }, [texts, done]);
}
