// Run, Stop and Step: the state that the Output region shows.
import { computed, effect, signal } from "@preact/signals";
import { columns, isCurrent, type Outcome } from "../engine/columns";
import type { Side } from "../engine/core";
import { currentKey, type Key } from "../engine/request";
import { type Annotations, annotations } from "../model/annotations";
import { messageOf } from "../state/notices";
import { documentId, view } from "../state/store";
import { withoutHandOvers } from "./compare";
import { annotate, type Recording, record, SIDES } from "./recording";
import { kitFor, runInSandbox } from "./sandbox";
import type { Job } from "./sandbox.worker";
import type { Transcript } from "./transcript";
import { judge, type Runner, type Verdict } from "./verdict";

export interface Run {
  /** Of the request whose code was run. */
  key: Key;
  call: string;
  input: Job["input"];
  records: boolean;
  isRunning: boolean;
  refusal?: string;
  outcome?: Outcome;
  /** The original's, then the rewritten program's. */
  transcripts: Transcript[];
  verdict?: Verdict;
  recordings?: Record<Side, Recording>;
  /** Runs other code in the same way. */
  runner?: Runner;
  annotations?: Annotations;
}

// Drawing the output anew at every write would starve the page.
const OUTPUT_PAUSE = 50;

export const run = signal<Run | undefined>(undefined);
export const runPython = signal("");
export const timeLimit = signal(10);
export const showsSpecialised = signal(false);
let stopper = new AbortController();

export const isRunOutOfDate = computed(() => {
  const current = run.value;
  if (!current) return false;
  const isShown =
    !current.outcome ||
    columns.value.some(
      ({ outcome }) => outcome.value?.report.python === current.outcome?.report.python,
    );
  return !isCurrent(current) || !isShown || current.call !== view.value.call.trim();
});

export function stop(): void {
  stopper.abort();
  const current = run.peek();
  if (current?.isRunning && !current.transcripts.length)
    run.value = { ...current, isRunning: false, refusal: "Stopped." };
}

export function clearRun(): void {
  stopper.abort();
  run.value = undefined;
}

// Another document has nothing to do with this run.
effect(() => {
  if (run.value && run.value.key.document !== documentId.value) clearRun();
});

effect(() => {
  annotations.value =
    showsSpecialised.value && !isRunOutOfDate.value ? run.value?.annotations : undefined;
});

async function runnableOutcome(): Promise<Outcome> {
  if (IS_VIEWER) throw new Error("A saved page has no Python, so it cannot run anything.");
  const all = columns.peek();
  const column = all.find(({ python }) => python === runPython.peek()) ?? all[0];
  const outcome = await column?.trusted();
  if (!outcome)
    throw new Error(`There is nothing to run. ${column?.trouble.peek()?.message ?? ""}`);
  if (outcome.report.log)
    throw new Error("A log cannot be run: it does not hold the program's constants.");
  if (!outcome.report.runnable) throw new Error("The edited text has faults, so it is not run.");
  return outcome;
}

type Update = (change: Partial<Run>) => void;

/** Shows both sides' output while they run. */
function liveOutput(update: Update): {
  onOutput: (side: number, output: string) => void;
  end: () => void;
} {
  const transcripts: Transcript[] = [0, 1].map(() => ({ output: "", steps: [] }));
  let timer: ReturnType<typeof setTimeout> | undefined;
  const show = (): void => {
    timer = undefined;
    update({ transcripts: [...transcripts] });
  };
  show();
  return {
    onOutput(side, output) {
      transcripts[side] = { output, steps: [] };
      timer ??= setTimeout(show, OUTPUT_PAUSE);
    },
    end: () => clearTimeout(timer),
  };
}

async function runBoth(
  { call, input, records }: Run,
  stopped: AbortSignal,
  update: Update,
): Promise<void> {
  const outcome = await runnableOutcome();
  update({ key: outcome.key, outcome });
  const kit = await kitFor(outcome.report.python);
  if (stopped.aborted) return;
  const job = { call, input, source: outcome.view.source, cells: [], inspected: [], scatter: 0 };
  const limits = { seconds: timeLimit.peek(), stop: stopped };
  const live = liveOutput(update);
  const runner: Runner = (pyc, changes) => runInSandbox(kit, { ...job, ...changes, pyc }, limits);
  const [original, whole] = (await Promise.all(
    [outcome.input as Uint8Array, outcome.output].map((pyc, side) =>
      runInSandbox(kit, { ...job, pyc }, limits, (output) => live.onOutput(side, output)),
    ),
  )) as [Transcript, Transcript];
  live.end();
  const split = await withoutHandOvers(whole, outcome);
  update({ transcripts: [original, split], runner });
  const verdict = await judge(original, split, outcome, runner);
  if (stopped.aborted) return;
  if (verdict) update({ verdict, transcripts: verdict.transcripts });
  if (records && !original.wantsInput) {
    const [first, second] = await Promise.all(SIDES.map((side) => record(outcome, side, runner)));
    if (first && second) update({ recordings: { original: first, rewritten: second } });
  }
  if (showsSpecialised.peek() && verdict) update({ annotations: await annotate(outcome, runner) });
}

/** Counting takes runs of its own, so it waits until it is wanted. */
export async function showSpecialised(isWanted: boolean): Promise<void> {
  const current = run.peek();
  showsSpecialised.value = isWanted;
  if (!isWanted || !current?.outcome || !current.runner || current.annotations) return;
  const change = await annotate(current.outcome, current.runner).then(
    (made) => ({ annotations: made }),
    (error) => ({ refusal: messageOf(error) }),
  );
  const now = run.peek();
  if (now?.runner === current.runner) run.value = { ...now, ...change };
}

/** A program that waits for a line is run again from its start, with all the lines typed so far. */
export async function start(records: boolean, input: Job["input"] = []): Promise<void> {
  stopper.abort();
  const own = new AbortController();
  stopper = own;
  const update: Update = (change) => {
    if (stopper === own && run.peek()) run.value = { ...(run.peek() as Run), ...change };
  };
  const asked = {
    key: currentKey.peek(),
    call: view.peek().call.trim(),
    input,
    records,
    isRunning: true,
    transcripts: [],
  };
  run.value = asked;
  await runBoth(asked, own.signal, update).catch((error) => update({ refusal: messageOf(error) }));
  update({ isRunning: false });
}
