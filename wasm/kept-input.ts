// One input that the core parses once, however many requests follow. It serves the page, and is
// not exported by the package.
import { Machine, type Result } from "./machine.js";
import { type Input, type Options, toBytes, toPairs } from "./request.js";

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
