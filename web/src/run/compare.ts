// Whether the split program did what the original did.
import type { ExploreReport } from "../../../wasm/report";
import type { Outcome } from "../engine/columns";
import { ask } from "../engine/core";
import { endOf } from "../model/light";
import type { Frame, Transcript } from "./sandbox";

export type Verdict = [aspect: string, agrees: boolean][];

const HAND_OVER_ROLES = ["call-resume", "call-graph"];
const MADE_BY_SPLIT = /^(torch_dynamo_resume_in_|__compiled_fn_)/;

/** Drops the frames that only wait for a resume function or graph, which a split cannot avoid. */
export async function withoutHandOvers(
  frames: Frame[],
  { input, options, report }: Outcome,
): Promise<Frame[]> {
  if (options.assembly)
    return frames.filter((_, index) => !MADE_BY_SPLIT.test(frames[index + 1]?.name ?? ""));
  const names = new Set(frames.map(({ name }) => name));
  const pieces: ExploreReport["pieces"] = [];
  for (const entry of report.functions.filter(({ name }) => names.has(name)))
    pieces.push(
      ...(
        await ask<ExploreReport>("explore", input, {
          ...options,
          function: entry.function,
          bytes: false,
        })
      ).report.pieces,
    );
  const waits = ({ id, offset }: Frame): boolean =>
    pieces.some(
      (piece) =>
        piece.id === id &&
        piece.instructions.some(
          (one) =>
            one.start <= offset && offset < endOf(one) && HAND_OVER_ROLES.includes(one.role ?? ""),
        ),
    );
  return frames.filter((frame) => !waits(frame));
}

// Objects lie at other addresses in the two runs.
const blurred = (text = ""): string => text.replace(/ at 0x[0-9a-f]+/g, "");
const linesOf = ({ exception }: Transcript): string =>
  String(exception?.frames.map(({ line }) => line) ?? "");

export function compare(original: Transcript, split: Transcript): Verdict {
  return [
    ["output", blurred(original.output) === blurred(split.output)],
    ["result", blurred(original.result) === blurred(split.result)],
    ["exception", blurred(original.exception?.text) === blurred(split.exception?.text)],
    ["traceback lines", linesOf(original) === linesOf(split)],
  ];
}
