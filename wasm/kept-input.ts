// One input that the core parses once, however many requests follow. It serves the page, and is
// not exported by the package.
import { Machine, type Result, succeeded } from "./machine.js";
import type { DiffReport } from "./reports/diff.js";
import { type Input, type Options, toBytes, toPairs } from "./request.js";

export interface Side {
  pyc: Uint8Array;
  function: string;
  /** For marshalled code with no sound header. */
  python?: string;
}

export class KeptInput {
  readonly #module: WebAssembly.Module;
  #bytes: Uint8Array = new Uint8Array();
  #machine: Machine | undefined;
  /** The core's copy of the bytes, or 0 until a request needs one. */
  #handle = 0;

  constructor(module: WebAssembly.Module) {
    this.#module = module;
  }

  /** Takes the place of the last one. Its bytes must not change while it is kept. */
  keep(input: Input): void {
    if (this.#machine?.isSwollen) this.#machine = undefined;
    this.#machine?.callExport("input_close", this.#handle);
    this.#handle = 0;
    this.#bytes = toBytes(input);
  }

  /**
   * Compares a function of `older`, and all that is nested in it, with one of `newer`. The first
   * entry of the report is that pair, with its rows. The kept input has no part in it.
   */
  diff(older: Side, newer: Side): DiffReport {
    const inputs = [older, newer].flatMap(({ pyc }) => [pyc, pyc.length]);
    const pairs = [
      ...toPairs({ function: newer.function, python: newer.python ?? older.python, json: true }),
      "old-function",
      older.function,
    ];
    const machine = new Machine(this.#module);
    const result = machine.takeResult(machine.call("diff", ...inputs, pairs, pairs.length / 2));
    return JSON.parse(succeeded(result, "refused").report);
  }

  run(command: string, options: Options = {}): Result {
    const pairs = toPairs(options);
    const machine = this.#machine ?? new Machine(this.#module);
    const handle =
      this.#handle || machine.callExport("input_open", this.#bytes, this.#bytes.length);
    if (!handle) throw new RangeError("opsplit: out of memory");
    // A trap leaves the instance's memory in no state to go on.
    this.#machine = undefined;
    this.#handle = 0;
    const result = machine.takeResult(
      machine.callExport("input_run", handle, command, pairs, pairs.length / 2),
    );
    this.#machine = machine;
    this.#handle = handle;
    return result;
  }
}
