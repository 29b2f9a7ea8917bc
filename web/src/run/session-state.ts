// Run, Stop and Step through: the one run that a workspace shows, and whether it still holds.
import { computed, effect, signal, untracked } from "@preact/signals";
import type { Document } from "../state/document";
import { messageOf } from "../state/notices";
import type { Workspace } from "../state/workspace";
import type { Job } from "./job";
import {
  type Control,
  type Executor,
  isSameRequest,
  programsFor,
  type Run,
  type RunRequest,
} from "./run";

export function requestFor(docs: Document[], chosenPython: string): RunRequest {
  const offered = pythonsOf(docs);
  return {
    keys: docs.map((doc) => doc.key.value),
    calls: docs.map((doc) => doc.view.value.call.trim()),
    python: offered.includes(chosenPython) ? chosenPython : (offered[0] ?? ""),
  };
}

/** Those that there is a choice among. */
export function pythonsOf(docs: Document[]): string[] {
  const columns = docs.flatMap((doc) => doc.columns.value);
  return [...new Set(columns.flatMap(({ python }) => python ?? []))];
}

export class Session {
  /** The last one, which may be out of date. */
  readonly run = signal<Run | undefined>(undefined);
  readonly chosenPython = signal("");
  readonly timeLimit = signal(10);
  readonly showsCounts = signal(false);

  /** What Run would run now. */
  readonly request = computed(() =>
    requestFor(this.workspace.documents.value, this.chosenPython.value),
  );

  /** The run, unless the page now asks for something else. Only this may steer anything. */
  readonly current = computed(() => {
    const run = this.run.value;
    return run && isSameRequest(run.request, this.request.value) ? run : undefined;
  });

  #stopper = new AbortController();

  constructor(
    readonly workspace: Workspace,
    readonly loadExecutor: () => Promise<Executor>,
  ) {
    // Another document has nothing to do with this run, nor with the choices made for it.
    effect(() => {
      workspace.main.id.value;
      untracked(() => {
        this.clear();
        this.chosenPython.value = "";
      });
    });
  }

  readonly stop = (): void => {
    const run = this.run.peek();
    if (!run?.activity) return;
    if (run.activity === "counting") this.showsCounts.value = false;
    this.run.value = { ...run, activity: undefined, isStopped: true };
    this.#stopper.abort();
  };

  readonly clear = (): void => {
    this.run.value = undefined;
    this.#takeControl();
  };

  /** The user may run soon, so Python is started ahead. No program is. */
  readonly prepare = (): void => {
    const isIdle = (): boolean => !this.run.peek()?.activity;
    const { python } = this.request.peek();
    const reports = this.workspace.documents.peek().flatMap((doc) => {
      const runnable = doc.outcomes.peek().filter(({ report }) => report.runnable && !report.log);
      return runnable.filter(({ report }) => doc.kind.peek() === "pyc" || report.python === python);
    });
    const pythons = [...new Set(reports.map(({ report }) => report.python))];
    if (!isIdle() || !pythons.length) return;
    this.loadExecutor().then(
      (executor) => executor.prepare(pythons, isIdle),
      () => {}, // a run reports the failure
    );
  };

  /** Ends whatever is under way. From then on, only the new control can change the run. */
  #takeControl(): Control {
    const [earlier, own] = [this.#stopper, new AbortController()];
    this.#stopper = own;
    earlier.abort();
    const update = (change: Partial<Run>): void => {
      const run = this.run.peek();
      if (this.#stopper !== own || !run) return;
      this.run.value = { ...run, ...change, ...(own.signal.aborted && { activity: undefined }) };
    };
    return { seconds: this.timeLimit.peek(), stop: own.signal, update };
  }

  async #carryOut(control: Control, work: (executor: Executor) => Promise<void>): Promise<void> {
    try {
      await work(await this.loadExecutor());
    } catch (error) {
      if (!control.stop.aborted) control.update({ refusal: messageOf(error) });
    }
    control.update({ activity: undefined });
    this.prepare();
  }

  /** A program that waits for a line is run again from its start, with all the lines typed so far. */
  readonly start = (records: boolean, input: Job["input"] = []): Promise<void> => {
    const control = this.#takeControl();
    const docs = this.workspace.documents.peek();
    const request = this.request.peek();
    const asked: Run = { request, input, records, programs: [], transcripts: [] };
    this.run.value = { ...asked, activity: "running" };
    return this.#carryOut(control, async (executor) => {
      const programs = await programsFor(docs, request);
      // The code is that of the newest view, which may have changed since the press.
      const keys = [...new Set(programs.map(({ outcome }) => outcome))].map(({ key }) => key);
      control.update({ programs, request: { ...request, keys } });
      if (!control.stop.aborted) await executor.execute({ ...asked, programs }, control);
      const ended = this.run.peek();
      if (ended && this.showsCounts.peek() && !control.stop.aborted)
        await executor.annotate(ended, control);
    });
  };

  /** Counting takes runs of its own, so it waits until it is wanted. */
  readonly showCounts = async (isWanted: boolean): Promise<void> => {
    const run = this.current.peek();
    this.showsCounts.value = isWanted;
    if (!isWanted && run?.activity === "counting") this.stop();
    if (!isWanted || !run || run.activity || run.annotated) return;
    const control = this.#takeControl();
    control.update({ activity: "counting", isStopped: false, refusal: undefined });
    await this.#carryOut(control, (executor) => executor.annotate(run, control));
  };
}
