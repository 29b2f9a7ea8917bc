// What the page can ask of the core. It runs in a worker, or on the page's thread in a saved page.
// Each slot keeps one input parsed, so that a large one is sent and read only once.
import { KeptInput, type Side } from "../../../wasm/kept-input";
import type { Result } from "../../../wasm/machine";
import type { Input, Options } from "../../../wasm/opsplit";
import type { DisReport } from "../../../wasm/report";
import type { DiffReport } from "../../../wasm/reports/diff";
import type { OffsetBreak } from "../state/view";
import { type Found, findBreaks } from "./places";

let module: WebAssembly.Module;
const slots = new Map<string, KeptInput>();

function slotNamed(name: string): KeptInput {
  const slot = slots.get(name) ?? new KeptInput(module);
  slots.set(name, slot);
  return slot;
}

export const coreApi = {
  start(compiled: WebAssembly.Module): void {
    module = compiled;
  },

  keep(slot: string, input: Input): void {
    slotNamed(slot).keep(input);
  },

  run(slot: string, command: string, options: Options): Result {
    return slotNamed(slot).run(command, options);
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
