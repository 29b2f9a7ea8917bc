// Run, Stop and Step: the state that the Output region shows.
import { signal } from "@preact/signals";
import { columns, type Outcome } from "../engine/columns";
import { messageOf } from "../state/notices";
import { view } from "../state/store";
import { compare, type Verdict, withoutHandOvers } from "./compare";
import { kitFor, runInSandbox, type Transcript } from "./sandbox";

export interface Run {
  isRunning: boolean;
  records: boolean;
  refusal?: string;
  outcome?: Outcome;
  /** The original's, then the rewritten program's. */
  transcripts: Transcript[];
  verdict?: Verdict;
}

export const run = signal<Run | undefined>(undefined);
export const runPython = signal("");
export const timeLimit = signal(10);

let stopper = new AbortController();

export function stop(): void {
  stopper.abort();
  const current = run.peek();
  if (current?.isRunning && !current.transcripts.length)
    run.value = { ...current, isRunning: false, refusal: "Stopped." };
}

async function runnableOutcome(): Promise<Outcome> {
  const all = columns.peek();
  const column = all.find(({ python }) => python === runPython.peek()) ?? all[0];
  const outcome = await column?.settled();
  if (!outcome) throw new Error(`There is nothing to run. ${column?.trouble.peek()?.message}`);
  if (outcome.report.log)
    throw new Error("A log cannot be run: it does not hold the program's constants.");
  if (!outcome.report.runnable) throw new Error("The edited text has faults, so it is not run.");
  return outcome;
}

async function runBoth(
  records: boolean,
  signal: AbortSignal,
  update: (change: Partial<Run>) => void,
): Promise<void> {
  const outcome = await runnableOutcome();
  const { report } = outcome;
  const kit = await kitFor(report.python);
  if (signal.aborted) return;
  const { call, source } = view.peek();
  const sides = [
    { pyc: outcome.input as Uint8Array, ids: report.original ? [report.original.id] : [] },
    { pyc: outcome.output, ids: report.pieces.map(({ id }) => id) },
  ];
  let partial: Transcript[] = sides.map(() => ({ output: "" }));
  update({ outcome, transcripts: partial });
  const running = sides.map(({ pyc, ids }, side) =>
    runInSandbox(
      kit,
      { pyc, call: call.trim(), source, record: records ? ids : [] },
      { seconds: timeLimit.peek(), stop: signal },
      (output) => {
        partial = partial.with(side, { output });
        update({ transcripts: partial });
      },
    ),
  );
  const [original, split] = (await Promise.all(running)) as [Transcript, Transcript];
  if (split.exception)
    split.exception.frames = await withoutHandOvers(split.exception.frames, outcome);
  update({
    transcripts: [original, split],
    verdict: original.cutShort || split.cutShort ? undefined : compare(original, split),
  });
}

export async function start(records: boolean): Promise<void> {
  stopper.abort();
  const own = new AbortController();
  stopper = own;
  const update = (change: Partial<Run>): void => {
    if (stopper === own && run.peek()) run.value = { ...(run.peek() as Run), ...change };
  };
  run.value = { isRunning: true, records, transcripts: [] };
  await runBoth(records, own.signal, update).catch((error) =>
    update({ refusal: messageOf(error) }),
  );
  update({ isRunning: false });
}
