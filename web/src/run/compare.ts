// In which aspects two runs differ.
import type { ExploreReport, Piece } from "../../../wasm/report";
import type { Outcome } from "../engine/columns";
import { askAbout } from "../engine/core";
import { endOf } from "../model/light";
import type { Frame, Transcript } from "./transcript";

/** The roles of the instructions at which a frame only waits for another part of its function. */
const WAITING_ROLES = [
  "call-resume",
  "call-graph",
  "driver-call",
  "driver-finish",
  "driver-suspend",
  "call-inner-resume",
];
const MADE_BY_SPLIT = /torch_dynamo_resume_in_|__compiled_fn_|__start_of_/;

/** Of the functions that the frames are in. */
async function piecesIn(frames: Frame[], outcome: Outcome): Promise<(Piece & { id: number })[]> {
  const names = new Set(frames.map(({ name }) => name));
  const entries = outcome.report.functions.filter(({ name }) => names.has(name));
  const answers = entries.map((entry) =>
    askAbout<ExploreReport>(outcome, "original", "explore", {
      ...outcome.options,
      function: entry.function,
      bytes: false,
    }),
  );
  return (await Promise.all(answers)).flatMap(({ report }) => report.pieces);
}

/** Edited text has no roles, so there the names of the frames decide. */
async function framesThatCount(frames: Frame[], outcome: Outcome): Promise<Frame[]> {
  if (outcome.options.assembly)
    return frames.filter((_, index) => !MADE_BY_SPLIT.test(frames[index + 1]?.name ?? ""));
  const pieces = new Map((await piecesIn(frames, outcome)).map((piece) => [piece.id, piece]));
  return frames.filter(({ id, offset }) => {
    const instruction = pieces.get(id)?.instructions.find((one) => offset < endOf(one));
    return !WAITING_ROLES.includes(instruction?.role ?? "");
  });
}

/** Drops the frames that only wait for a resume function or graph, which a split cannot avoid. */
export async function withoutHandOvers(run: Transcript, outcome: Outcome): Promise<Transcript> {
  const chain = run.exceptions?.map(async (raised) => ({
    ...raised,
    frames: await framesThatCount(raised.frames, outcome),
  }));
  return { ...run, exceptions: chain && (await Promise.all(chain)) };
}

/** As in <object at 0x8f2a10>. Objects lie at other addresses in the two runs. */
const blurred = (text = ""): string => text.replace(/ at 0x[0-9a-f]{5,}(?=>|; |, file )/g, "");

const READINGS = {
  output: ({ output }: Transcript) => blurred(output),
  result: ({ result }: Transcript) => blurred(result),
  exception: ({ exceptions = [] }: Transcript) =>
    blurred(exceptions.map(({ text, link }) => text + link).join("\n")),
  "traceback lines": ({ exceptions = [] }: Transcript) =>
    exceptions.map(({ frames }) => frames.map(({ line }) => line)).join(";"),
};

export type Aspect = keyof typeof READINGS;
export const ASPECTS = Object.keys(READINGS) as Aspect[];

export const differences = (one: Transcript, other: Transcript): Aspect[] =>
  ASPECTS.filter((aspect) => READINGS[aspect](one) !== READINGS[aspect](other));

export const showsGeneratedName = (run: Transcript): boolean =>
  ASPECTS.some((aspect) => MADE_BY_SPLIT.test(READINGS[aspect](run)));
