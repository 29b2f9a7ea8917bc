// Why two runs differ. A cause is named only when the runs themselves, or an experiment, show it.
import type { Options } from "../../../wasm/opsplit";
import type { ExploreReport } from "../../../wasm/report";
import { askAbout } from "../engine/core";
import type { Outcome } from "../state/document";
import { type Aspect, READINGS } from "./aspects";
import { madeNameTest, withoutHandOvers } from "./hand-overs";
import type { Job, Runner } from "./job";
import { isWhole, type Transcript } from "./transcript";

export interface Difference {
  original: Transcript;
  split: Transcript;
  differing: Aspect[];
  outcome: Outcome;
  run: Runner;
  /** With the original, in all that does not vary by itself. */
  agrees(other: Transcript): boolean;
}

const RECURSION =
  "The cause is recursion: each call of a split function takes more than one frame, so the split program reaches the recursion limit after fewer calls.";
const EXTRA_FRAME =
  "The program looks at its call stack, and a split adds a frame to that: the resume function's.";
const REENTERING =
  "The cause is re-entering: the with block is left at the break and entered again. If it is carried across, the runs agree.";
const LATE_FREEING =
  "The cause is late freeing: the head holds its objects until the resume function returns. Split by a driver, the runs agree.";

/** Each is tried by itself. */
const OPTIONS_TO_DROP: [option: keyof Options, title: string][] = [
  ["graphCall", "the graph call"],
  ["nested", "splitting the callers too"],
  ["guard", "the guard"],
  ["around", "the template"],
  ["passes", "the chosen passes"],
];

type Test = (difference: Difference) => Promise<string | undefined>;

/** Undefined if the experiment could not be made, or did not come to its end. */
async function agreesIfRun(
  { run, agrees }: Difference,
  outcome: Outcome,
  experiment: Job["experiment"] = "",
): Promise<boolean | undefined> {
  const transcript = await withoutHandOvers(await run(outcome.output, { experiment }), outcome);
  return isWhole(transcript) ? agrees(transcript) : undefined;
}

/** Split with other options, if that keeps every break and makes the runs agree. */
async function cureBy(difference: Difference, change: Options): Promise<Outcome | undefined> {
  const { outcome } = difference;
  const options = { ...outcome.options, ...change };
  const asking = askAbout<ExploreReport>(outcome, "original", "explore", options);
  const answer = await asking.catch(() => undefined);
  if (!answer || answer.report.refusals.length > outcome.report.refusals.length) return undefined;
  const other = { ...outcome, ...answer, options };
  return (await agreesIfRun(difference, other)) ? other : undefined;
}

const overflow: Test = async ({ split }) =>
  split.exceptions?.some(({ text }) => text.startsWith("RecursionError")) ? RECURSION : undefined;

const generatedName: Test = async ({ original, split, differing }) => {
  const isMade = await madeNameTest();
  const shows = (run: Transcript): boolean => differing.some((one) => isMade(READINGS[one](run)));
  return shows(split) && !shows(original) ? EXTRA_FRAME : undefined;
};

const reentering: Test = async (difference) => {
  const { options, report } = difference.outcome;
  if (options.with !== "reenter" && !options.like) return undefined;
  if (!(await cureBy(difference, { with: "carry", like: undefined }))) return undefined;
  const remakes = report.pieces.some(({ instructions }) =>
    instructions.some(({ role }) => role === "remake-context"),
  );
  if (remakes || !options.like) return REENTERING;
  return "The cause is splitting as PyTorch does: split in opsplit's own way, the runs agree.";
};

const chosenOption: Test = async (difference) => {
  for (const [option, title] of OPTIONS_TO_DROP)
    if (difference.outcome.options[option] && (await cureBy(difference, { [option]: undefined })))
      return `The cause is ${title}: without that, the runs agree.`;
  return undefined;
};

/** The driver differs in more than lifetimes, so holding its objects must bring the difference back. */
const lateFreeing: Test = async (difference) => {
  if (difference.outcome.options.handOver === "driver") return undefined;
  const change: Options = { with: "carry", like: undefined, nested: undefined, handOver: "driver" };
  const driven = await cureBy(difference, change);
  if (!driven) return undefined;
  const agreesIfHeld = await agreesIfRun(difference, driven, "hold");
  return agreesIfHeld === false ? LATE_FREEING : "Split by a driver, the runs agree.";
};

const extraFrame: Test = async (difference) =>
  (await agreesIfRun(difference, difference.outcome, "hide-frames")) ? EXTRA_FRAME : undefined;

/** For a program that catches its RecursionError. */
const recursionLimit: Test = async ({ outcome, run, agrees }) => {
  const shallow = await run(outcome.input as Uint8Array, { experiment: "lower-limit" });
  if (!isWhole(shallow) || agrees(shallow)) return undefined;
  return "What the program gives depends on the recursion limit, which a split function reaches after fewer calls.";
};

/** Those that need no run come first. */
const TESTS = [
  overflow,
  generatedName,
  reentering,
  chosenOption,
  lateFreeing,
  extraFrame,
  recursionLimit,
];

export async function causeOf(difference: Difference): Promise<string | undefined> {
  const { options, report } = difference.outcome;
  if (options.assembly) return undefined;
  for (const test of report.breaks.length ? TESTS : [chosenOption]) {
    const cause = await test(difference);
    if (cause) return cause;
  }
  return undefined;
}
