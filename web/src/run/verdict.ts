// Whether the split program did what the original did, and if not, why. A difference is put to the
// test: both run again on one clock, the original runs against itself, and the split is made in
// other ways.
import type { Options } from "../../../wasm/opsplit";
import type { ExploreReport } from "../../../wasm/report";
import type { Outcome } from "../engine/columns";
import { askAbout } from "../engine/core";
import { type Aspect, differences, showsGeneratedName, withoutHandOvers } from "./compare";
import type { Job } from "./sandbox.worker";
import type { Transcript } from "./transcript";

export interface Verdict {
  /** What the verdict is about: the original's run, then the rewritten program's. */
  transcripts: [Transcript, Transcript];
  differing: Aspect[];
  /** Those in which the original differs from itself, from run to run. */
  varying: Aspect[];
  remarks: string[];
}

export type Runner = (pyc: Uint8Array, changes?: Partial<Job>) => Promise<Transcript>;

const SAME_CLOCK =
  "The program reads the clock, so both runs shown here were given the same simulated one.";
const VARIES =
  "The original itself varies from run to run, as it depends on where objects lie in memory.";
const EXTRA_FRAME =
  "The program looks at its call stack, and a split adds a frame to that: the resume function's.";
const FRAME_READERS = /_getframe|stacklevel|funcName|\binspect\b|\btraceback\b|RecursionError/;

/** Other ways to split, each without one known effect. */
const EXPERIMENTS: { applies: (options: Options) => boolean; change: Options; cause: string }[] = [
  {
    applies: (options) => options.with === "reenter" || Boolean(options.like),
    change: { with: "carry", like: undefined },
    cause:
      "The cause is re-entering: the with block is left at the break and entered again. If it is carried across, the runs agree.",
  },
  {
    applies: ({ handOver }) => handOver !== "driver",
    change: { with: "carry", like: undefined, nested: undefined, handOver: "driver" },
    cause:
      "The cause is late freeing: the head holds its objects until the resume function returns. Split by a driver, the runs agree.",
  },
];

const isWhole = (run: Transcript): boolean => !run.cutShort && !run.wantsInput;

async function agreesIfSplitWith(
  change: Options,
  original: Transcript,
  outcome: Outcome,
  run: Runner,
): Promise<boolean> {
  const options = { ...outcome.options, ...change };
  const answer = await askAbout<ExploreReport>(outcome, "original", "explore", options).catch(
    () => undefined,
  );
  if (!answer || answer.report.refusals.length > outcome.report.refusals.length) return false;
  const split = await withoutHandOvers(await run(answer.output), {
    ...outcome,
    ...answer,
    options,
  });
  return isWhole(split) && !differences(original, split).length;
}

async function causeOf(
  [original, split]: Verdict["transcripts"],
  outcome: Outcome,
  run: Runner,
): Promise<string[]> {
  if (outcome.options.assembly) return [];
  const overflows = split.exceptions?.at(-1)?.text.startsWith("RecursionError");
  if (showsGeneratedName(split) || overflows) return [EXTRA_FRAME];
  for (const { applies, change, cause } of EXPERIMENTS)
    if (applies(outcome.options) && (await agreesIfSplitWith(change, original, outcome, run)))
      return [cause];
  return FRAME_READERS.test(outcome.view.source)
    ? [`A likely cause: ${EXTRA_FRAME.replace("The", "the")}`]
    : [];
}

async function examine(
  transcripts: Verdict["transcripts"],
  outcome: Outcome,
  run: Runner,
): Promise<Verdict> {
  const [original, split] = transcripts;
  const unlike = differences(original, split);
  if (!unlike.length) return { transcripts, differing: [], varying: [], remarks: [] };
  const controls = await Promise.all(
    [1, 2].map((scatter) => run(outcome.input as Uint8Array, { scatter })),
  );
  const unsteady = controls.filter(isWhole).flatMap((control) => differences(original, control));
  const varying = unlike.filter((aspect) => unsteady.includes(aspect));
  const differing = unlike.filter((aspect) => !varying.includes(aspect));
  const causes = differing.length ? await causeOf(transcripts, outcome, run) : [];
  return {
    transcripts,
    differing,
    varying,
    remarks: [...(varying.length ? [VARIES] : []), ...causes],
  };
}

/** Undefined if either run did not come to its end. */
export async function judge(
  original: Transcript,
  split: Transcript,
  outcome: Outcome,
  run: Runner,
): Promise<Verdict | undefined> {
  if (!isWhole(original) || !isWhole(split)) return undefined;
  if (!original.readClock || !differences(original, split).length)
    return examine([original, split], outcome, run);
  const clockStart = Date.now();
  const timed: Runner = (pyc, changes) => run(pyc, { ...changes, clockStart });
  const [first, second] = await Promise.all([
    timed(outcome.input as Uint8Array),
    timed(outcome.output),
  ]);
  if (!isWhole(first) || !isWhole(second)) return undefined;
  const again = await withoutHandOvers(second, outcome);
  const verdict = await examine([first, again], outcome, timed);
  return { ...verdict, remarks: [SAME_CLOCK, ...verdict.remarks] };
}
