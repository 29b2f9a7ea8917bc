// Makes a split program's run fit to be compared with the original's.
import type { ExploreReport, Piece } from "../../../wasm/report";
import { about, askAbout } from "../engine/core";
import { endOf } from "../model/light";
import type { Outcome } from "../state/document";
import type { Frame, Transcript } from "./transcript";

/** The roles of the instructions at which a frame only waits for another part of its function. */
const WAITING_ROLES = [
  "call-resume",
  "call-graph",
  "driver-call",
  "driver-suspend",
  "call-inner-resume",
];

/** Gives a test of whether a text holds the name of a function that a split makes. */
export async function madeNameTest(): Promise<(text: string) => boolean> {
  const prefixes = Object.values((await about()).prefixes);
  return (text) => prefixes.some((prefix) => text.includes(prefix));
}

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
  if (outcome.options.assembly) {
    const isMade = await madeNameTest();
    return frames.filter((_, index) => !isMade(frames[index + 1]?.name ?? ""));
  }
  const { relay } = (await about()).prefixes;
  const pieces = new Map((await piecesIn(frames, outcome)).map((piece) => [piece.id, piece]));
  return frames.filter(({ id, name, offset }) => {
    if (name.startsWith(relay)) return false;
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
