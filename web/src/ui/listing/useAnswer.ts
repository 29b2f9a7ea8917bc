// Lets a component ask the core more about an outcome. It never gets another outcome's answer.
import { useEffect, useState } from "preact/hooks";
import { type AnyOptions, askAbout, type Side } from "../../engine/core";
import type { Outcome } from "../../state/document";
import { messageOf } from "../../state/notices";

/** It has neither while the answer is on its way. */
export interface Reply<Report> {
  report?: Report;
  error?: string;
}

export function useAnswer<Report>(
  outcome: Outcome | undefined,
  side: Side,
  command: string,
  options: AnyOptions = {},
): Reply<Report> {
  const question = JSON.stringify([side, command, options]);
  const [last, setLast] = useState<{ outcome: Outcome; question: string; reply: Reply<Report> }>();
  useEffect(() => {
    if (!outcome) return undefined;
    let isWanted = true;
    askAbout<Report>(outcome, side, command, options)
      .then(
        ({ report }) => ({ report }),
        (error) => ({ error: messageOf(error) }),
      )
      .then((reply) => isWanted && setLast({ outcome, question, reply }));
    return () => {
      isWanted = false;
    };
  }, [outcome, question]);
  return last && last.outcome === outcome && last.question === question ? last.reply : {};
}
