// Whether the split program did what the original did. A difference is put to the test: both run
// again on one clock, and the original runs against itself. causes.ts explains what is left.
import type { Outcome } from "../state/document";
import { sourceOf } from "../state/input";
import { ASPECTS, type Aspect, differences, READINGS } from "./aspects";
import { causeOf } from "./causes";
import { withoutHandOvers } from "./hand-overs";
import type { Runner } from "./job";
import { Pattern } from "./pattern";
import { isWhole, type Transcript } from "./transcript";

export interface Verdict {
  differing: Aspect[];
  /** Those that differ only where the original differs from itself, from run to run. */
  varying: Aspect[];
  remarks: string[];
}

/** The original's run, then the rewritten program's. */
type Pair = [Transcript, Transcript];

const SAME_CLOCK =
  "The program reads the clock, so both runs shown here were given the same simulated one.";
const VARIES =
  "Parts of what the original gives vary from run to run, as they depend on where objects lie in memory. Only the other parts are compared.";

/** Seeds for moving objects. A choice between two, such as an order, may need several to show. */
const ROUNDS = [
  [1, 2],
  [3, 4],
  [5, 6],
];
const MAY_USE_ADDRESSES = /\b(id|hash)\b/;

/** What the original gives every time. */
class Expectation {
  readonly #patterns: [Aspect, Pattern][];

  constructor(original: Transcript) {
    this.#patterns = ASPECTS.map((aspect) => [aspect, new Pattern(READINGS[aspect](original))]);
  }

  get hasVaried(): boolean {
    return this.#patterns.some(([, pattern]) => pattern.hasVaried);
  }

  learn(control: Transcript): void {
    for (const [aspect, pattern] of this.#patterns) pattern.learn(READINGS[aspect](control));
  }

  unmetBy(run: Transcript): Aspect[] {
    const unmet = this.#patterns.filter(([one, pattern]) => !pattern.matches(READINGS[one](run)));
    return unmet.map(([aspect]) => aspect);
  }
}

async function examine([original, split]: Pair, outcome: Outcome, run: Runner): Promise<Verdict> {
  const unlike = differences(original, split);
  if (!unlike.length) return { differing: [], varying: [], remarks: [] };
  const expected = new Expectation(original);
  const mayVary = MAY_USE_ADDRESSES.test(sourceOf(outcome.view.input));
  let differing = unlike;
  for (const seeds of ROUNDS) {
    const controls = seeds.map((scatter) => run(outcome.input as Uint8Array, { scatter }));
    for (const control of (await Promise.all(controls)).filter(isWhole)) expected.learn(control);
    differing = expected.unmetBy(split);
    if (!differing.length || !(expected.hasVaried || mayVary)) break;
  }
  const remarks = expected.hasVaried ? [VARIES] : [];
  if (differing.length) {
    const agrees = (other: Transcript): boolean => !expected.unmetBy(other).length;
    const cause = await causeOf({ original, split, differing, outcome, run, agrees });
    if (cause) remarks.unshift(cause);
  }
  return { differing, varying: unlike.filter((one) => !differing.includes(one)), remarks };
}

/** With the runs that the verdict is about. */
export async function judge(
  pair: Pair,
  outcome: Outcome,
  run: Runner,
): Promise<{ verdict: Verdict; transcripts: Pair }> {
  if (!pair.some(({ readClock }) => readClock) || !differences(...pair).length)
    return { verdict: await examine(pair, outcome, run), transcripts: pair };
  const clockStart = Date.now();
  const timed: Runner = (pyc, changes) => run(pyc, { ...changes, clockStart });
  const [original, split] = await Promise.all([
    timed(outcome.input as Uint8Array),
    timed(outcome.output),
  ]);
  if (!isWhole(original) || !isWhole(split))
    throw new Error(
      "There is no verdict: the program reads the clock, and on a simulated one it did not end.",
    );
  const transcripts: Pair = [original, await withoutHandOvers(split, outcome)];
  const verdict = await examine(transcripts, outcome, timed);
  return { verdict: { ...verdict, remarks: [SAME_CLOCK, ...verdict.remarks] }, transcripts };
}
