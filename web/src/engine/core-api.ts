// What the page can ask of the core. It runs in a worker, or on the page's thread in a saved page.
// Each slot keeps one input parsed, so that a large one is sent and read only once.
import { type Remote, wrap } from "comlink";
import { KeptInput, type Side } from "../../../wasm/kept-input";
import type { Result } from "../../../wasm/machine";
import type { Input, Options } from "../../../wasm/opsplit";
import type { DisReport } from "../../../wasm/report";
import type { DiffReport } from "../../../wasm/reports/diff";
import type { OffsetBreak } from "../state/view";
import type { CompilerApi, Problem } from "./compiler.worker";
import { type Found, findBreaks } from "./places";

let module: WebAssembly.Module;
const slots = new Map<string, KeptInput>();
const inputs = new Map<string, Input>();
const compilers = new Map<string, Remote<CompilerApi>>();

function slotNamed(name: string): KeptInput {
  const slot = slots.get(name) ?? new KeptInput(module);
  slots.set(name, slot);
  return slot;
}

function keep(slot: string, input: Input): void {
  inputs.set(slot, input);
  slotNamed(slot).keep(input);
}

export const coreApi = {
  /** The slots keep their inputs when the whole core takes the starter's place. */
  start(compiled: WebAssembly.Module): void {
    module = compiled;
    slots.clear();
    for (const [slot, input] of inputs) slotNamed(slot).keep(input);
  },

  keep,

  run(slot: string, command: string, options: Options): Result {
    return slotNamed(slot).run(command, options);
  },

  /** Gives the core its own line to a version's compiler. */
  connect(python: string, port: MessagePort): void {
    compilers.set(python, wrap(port));
  },

  /** Has source compiled, keeps the code in the slot, and runs a command on it. */
  async compileAndRun(
    { python, source, slot }: { python: string; source: string; slot: string },
    command: string,
    options: Options,
  ): Promise<{ pyc: Uint8Array; result: Result } | Problem> {
    const pyc = await (compilers.get(python) as Remote<CompilerApi>).compile(source);
    if ("message" in pyc) return pyc;
    keep(slot, pyc);
    return { pyc, result: slotNamed(slot).run(command, options) };
  },

  diff(older: Side, newer: Side): DiffReport {
    return slotNamed("diff").diff(older, newer);
  },

  findBreaks(
    slot: string,
    breaks: OffsetBreak[],
    withPlaces: boolean,
    python?: string,
  ): (Found | undefined)[] {
    const reports = new Map<string | undefined, DisReport | undefined>();
    const dis = (name?: string): DisReport | undefined => {
      if (!reports.has(name)) {
        const { report } = slotNamed(slot).run("dis", { function: name, python, json: true });
        reports.set(name, report ? JSON.parse(report) : undefined);
      }
      return reports.get(name);
    };
    return findBreaks(breaks, dis, withPlaces);
  },
};

export type CoreApi = typeof coreApi;
