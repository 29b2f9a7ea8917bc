// From the view to what each version shows. A column works on one request at a time and then on
// the newest, so typing never queues up work, and a result that is out of date is dropped.
import { computed, effect, type Signal, signal } from "@preact/signals";
import { OpsplitError } from "../../../wasm/machine";
import type { Input, Options } from "../../../wasm/opsplit";
import type { ExploreReport } from "../../../wasm/report";
import { messageOf } from "../state/notices";
import { view } from "../state/store";
import type { OffsetBreak, View } from "../state/view";
import { compilerFor } from "./compiler";
import type { Problem } from "./compiler.worker";
import { ask, core } from "./core";

export interface Outcome {
  report: ExploreReport;
  input: Input;
  /** The rewritten module. */
  output: Uint8Array<ArrayBuffer>;
  options: Options;
  staleBreaks: OffsetBreak[];
}

export type Trouble = Problem & { canRetry?: boolean };

const DECISIVE = [
  "source",
  "log",
  "pyc",
  "logPython",
  "function",
  "lines",
  "skipMarkers",
  "at",
  "with",
  "nested",
  "graphCall",
  "guard",
  "around",
  "passes",
  "assembly",
  "tableBytes",
] as const;

// Each further version waits this much longer for a pause in the typing, in milliseconds.
const PAUSE_PER_VERSION = 40;

async function explore(
  input: Input,
  options: Options,
  staleBreaks: OffsetBreak[] = [],
): Promise<Outcome> {
  return { ...(await ask<ExploreReport>("explore", input, options)), input, options, staleBreaks };
}

async function exploreModule(
  pyc: Uint8Array,
  wanted: View,
  python: string | undefined,
): Promise<Outcome> {
  const isOurs = (one: { python: string }): boolean => !python || one.python === python;
  const breaks = wanted.at.filter(isOurs);
  const applies = breaks.length ? await (await core()).stillApply(pyc, breaks) : [];
  const options: Options = {
    function: wanted.function || undefined,
    at: breaks.filter((_, index) => applies[index]).map((one) => `${one.function}:${one.offset}`),
    line: wanted.lines,
    skipMarker: wanted.skipMarkers,
    with: wanted.with,
    nested: wanted.nested,
    graphCall: wanted.graphCall,
    guard: wanted.guard || undefined,
    around: wanted.around || undefined,
    passes: wanted.passes.join() || undefined,
    bytes: wanted.tableBytes,
  };
  const stale = breaks.filter((_, index) => !applies[index]);
  const outcome = await explore(pyc, options, stale);
  const edited = wanted.assembly.find(
    (one) => one.python === outcome.report.python && one.function === outcome.report.function,
  );
  return edited ? explore(pyc, { ...options, assembly: edited.text }, stale) : outcome;
}

export class Column {
  /** The last good one. It stays, dimmed, while there is trouble. */
  readonly outcome: Signal<Outcome | undefined> = signal(undefined);
  readonly trouble: Signal<Trouble | undefined> = signal(undefined);
  #wanted: View | undefined;
  #working: Promise<void> | undefined;
  #notBefore = 0;

  /** A file or log has no `python`: it says its own. */
  constructor(readonly python?: string) {}

  async #compute(wanted: View): Promise<Outcome | Trouble> {
    if (wanted.log !== undefined)
      return explore(wanted.log, {
        log: true,
        python: wanted.logPython || undefined,
        function: wanted.function || undefined,
      });
    const pyc = this.python
      ? await compilerFor(this.python).compile(wanted.source)
      : Uint8Array.fromBase64(wanted.pyc ?? "");
    return "message" in pyc ? pyc : exploreModule(pyc, wanted, this.python);
  }

  async #work(): Promise<void> {
    for (let wanted: View | undefined; this.#wanted && wanted !== this.#wanted; ) {
      while (performance.now() < this.#notBefore)
        await new Promise((resolve) => setTimeout(resolve, this.#notBefore - performance.now()));
      wanted = this.#wanted;
      const result = await this.#compute(wanted).catch(
        (error): Trouble => ({
          message: messageOf(error),
          canRetry: !(error instanceof OpsplitError),
        }),
      );
      if (wanted !== this.#wanted) continue;
      if ("report" in result) this.outcome.value = result;
      this.trouble.value = "report" in result ? undefined : result;
    }
    this.#working = undefined;
  }

  request(wanted: View, again = false): void {
    const last = this.#wanted;
    if (last && !again && DECISIVE.every((key) => last[key] === wanted[key])) return;
    if (last && last.source !== wanted.source)
      this.#notBefore = performance.now() + PAUSE_PER_VERSION * (wanted.python.length - 1);
    this.#wanted = { ...wanted };
    this.#working ??= this.#work();
  }

  /** Once it has caught up with the view: its outcome, unless there is trouble. */
  async settled(): Promise<Outcome | undefined> {
    await this.#working;
    return this.trouble.peek() ? undefined : this.outcome.peek();
  }
}

const byPython = new Map<string, Column>();
const kind = computed(() => (view.value.log !== undefined ? "log" : (view.value.pyc ?? null)));
const pythons = computed(() => view.value.python);

export const columns = computed(() => {
  if (kind.value !== null) return [new Column()];
  return pythons.value.map(
    (python) =>
      byPython.get(python) ?? (byPython.set(python, new Column(python)).get(python) as Column),
  );
});

export const outcomes = computed(() =>
  columns.value.flatMap((column) => column.outcome.value ?? []),
);

export function startColumns(): void {
  effect(() => {
    const wanted = view.value;
    for (const column of columns.value) column.request(wanted);
  });
}
