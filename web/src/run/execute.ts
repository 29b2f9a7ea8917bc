// Carries out a run in sandboxes: the programs themselves, then whatever more is wanted of them.
import { about } from "../engine/core";
import { sourceOf } from "../state/input";
import { messageOf } from "../state/notices";

import { annotationsOf, totalOf } from "./counting";
import { withoutHandOvers } from "./hand-overs";
import { AS_IT_IS, type Runner } from "./job";
import { record } from "./recording";
import { type Control, isBeforeAndAfter, type Program, pycOf, type Run } from "./run";
import { keepReady, poolFor } from "./spares";
import { isWhole, STOPPED, type Transcript } from "./transcript";
import { judge } from "./verdict";

// Drawing the output anew at every write would starve the page.
const OUTPUT_PAUSE = 50;

type Asked = Pick<Run, "programs" | "input" | "records">;

interface Performer {
  program: Program;
  run: Runner;
  /** As `run`, but its output is shown as it comes. */
  runLive: Runner;
}

/** The first output is shown at once, and the rest after pauses. */
class LiveOutput {
  readonly #transcripts: Transcript[];
  #timer: ReturnType<typeof setTimeout> | undefined;
  #isWaiting = false;

  constructor(
    count: number,
    readonly update: Control["update"],
  ) {
    this.#transcripts = Array.from({ length: count }, () => ({ output: "", steps: [] }));
  }

  #show = (): void => {
    this.#timer = undefined;
    if (!this.#isWaiting) return;
    this.#isWaiting = false;
    this.update({ transcripts: [...this.#transcripts] });
    this.#timer = setTimeout(this.#show, OUTPUT_PAUSE);
  };

  take(nth: number, output: string): void {
    this.#transcripts[nth] = { output, steps: [] };
    this.#isWaiting = true;
    if (!this.#timer) this.#show();
  }

  end(): void {
    clearTimeout(this.#timer);
  }
}

async function performersOf(
  { programs, input }: Asked,
  control: Control,
  live?: LiveOutput,
): Promise<Performer[]> {
  const { prefixes } = await about();
  const performerOf = async (program: Program, nth: number): Promise<Performer> => {
    const { outcome, call } = program;
    const pool = await poolFor(outcome.report.python);
    const job = { ...AS_IT_IS, call, input, prefixes, source: sourceOf(outcome.view.input) };
    const runner =
      (onOutput?: (all: string) => void): Runner =>
      async (pyc, changes) => {
        // What is left of a run that was stopped must not use up the next one's sandboxes.
        if (control.stop.aborted) return { output: "", steps: [], cutShort: STOPPED };
        return pool.take().run({ ...job, ...changes, pyc }, control, onOutput);
      };
    return { program, run: runner(), runLive: runner((all) => live?.take(nth, all)) };
  };
  return Promise.all(programs.map(performerOf));
}

/** The stepper comes first, and the runs that are compared follow. False if they need not. */
async function recordAll(performers: Performer[], control: Control): Promise<boolean> {
  control.update({ activity: "recording" });
  const recordings = await Promise.all(performers.map((one) => record(one.program, one.runLive)));
  const transcripts = recordings.map(({ transcript }) => ({ ...transcript, steps: [] }));
  const mustRestart = transcripts.some(({ wantsInput, badCall }) => wantsInput || badCall);
  if (!mustRestart) control.update({ recordings });
  if (mustRestart || control.stop.aborted) {
    control.update({ transcripts });
    return false;
  }
  return true;
}

async function runAll(performers: Performer[], isLive: boolean): Promise<Transcript[]> {
  const runOne = async ({ program, run, runLive }: Performer): Promise<Transcript> => {
    const transcript = await (isLive ? runLive : run)(pycOf(program));
    return program.side === "original" ? transcript : withoutHandOvers(transcript, program.outcome);
  };
  return Promise.all(performers.map(runOne));
}

async function compare(
  performers: Performer[],
  transcripts: Transcript[],
  control: Control,
): Promise<void> {
  const [[first], [one, other]] = [performers, transcripts];
  if (!first || !one || !other || !transcripts.every(isWhole)) return;
  if (isBeforeAndAfter(performers.map(({ program }) => program))) {
    control.update({ activity: "judging" });
    const judged = await judge([one, other], first.program.outcome, first.run);
    if (!control.stop.aborted) control.update(judged);
  } else {
    control.update({ activity: "counting" });
    const counting = performers.map(({ program, run }) => totalOf(program, run).catch(messageOf));
    const totals = await Promise.all(counting);
    if (!control.stop.aborted) control.update({ totals });
  }
}

export async function execute(asked: Asked, control: Control): Promise<void> {
  const live = new LiveOutput(asked.programs.length, control.update);
  const performers = await performersOf(asked, control, live);
  if (asked.records && !(await recordAll(performers, control).finally(() => live.end()))) return;
  control.update({ activity: "running" });
  const transcripts = await runAll(performers, !asked.records).finally(() => live.end());
  control.update({ transcripts });
  await compare(performers, transcripts, control);
}

export async function annotate(run: Run, control: Control): Promise<void> {
  if (!run.transcripts.length || !run.transcripts.every(isWhole)) return;
  control.update({ activity: "counting" });
  const performers = await performersOf(run, control);
  const found = await Promise.all(performers.map((one) => annotationsOf(one.program, one.run)));
  control.update({
    annotated: found.map(({ annotated }) => annotated),
    totals: found.map(({ total }) => total),
  });
}

export const prepare = keepReady;
