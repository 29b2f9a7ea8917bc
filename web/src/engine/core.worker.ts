// The core, off the page's thread.
import { expose } from "comlink";
import type { Result } from "../../../wasm/machine";
import { type Input, Opsplit, type Options } from "../../../wasm/opsplit";
import type { DisReport } from "../../../wasm/report";
import { fingerprint } from "../model/fingerprint";
import type { OffsetBreak } from "../state/view";

let core: Opsplit;

const api = {
  start(module: WebAssembly.Module): void {
    core = new Opsplit(module);
  },

  run(command: string, input: Input, options: Options): Result {
    return core.run(command, input, options);
  },

  /** For each break, whether it is for this version and these very instructions. */
  stillApply(pyc: Uint8Array, breaks: OffsetBreak[]): boolean[] {
    const reports = new Map<string, DisReport | null>();
    return breaks.map((one) => {
      if (!reports.has(one.function))
        reports.set(
          one.function,
          JSON.parse(core.run("dis", pyc, { function: one.function, json: true }).report || "null"),
        );
      const report = reports.get(one.function);
      const listing = report?.python === one.python ? report.functions[0] : undefined;
      return listing !== undefined && (!one.code || one.code === fingerprint(listing, one.offset));
    });
  },
};

export type CoreApi = typeof api;
expose(api);
