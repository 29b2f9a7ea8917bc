import { Builder } from "./builder.js";
import { type Argument, Machine, type Result, succeeded } from "./machine.js";
import type {
  AboutReport,
  BreaksReport,
  DecompileReport,
  DisReport,
  ExploreReport,
  Fault,
  Point,
  SplitReport,
  StateReport,
} from "./report.js";
import type { DiffReport } from "./reports/diff.js";
import { type Bytes, type Input, type Options, toBytes, toPairs } from "./request.js";

export type { Bytes, Input, Options };

type LogOptions = Pick<Options, "function" | "log" | "python">;
export type SplitOptions = Omit<Options, "json" | "log" | "against" | "assembly">;

/** Each method but `run` throws an OpsplitError where the command line would fail. */
export class Opsplit {
  readonly #module: WebAssembly.Module;
  #machine: Machine | undefined;

  constructor(module: WebAssembly.Module) {
    this.#module = module;
  }

  run(command: string, input: Input, options: Options = {}): Result {
    const bytes = toBytes(input);
    return this.#call("run", [command, bytes, bytes.length], options);
  }

  #call(name: string, inputs: Argument[], options: Options): Result {
    const pairs = toPairs(options);
    const machine = this.#machine ?? new Machine(this.#module);
    this.#machine = undefined; // a trap leaves its memory in no state to go on
    const result = machine.takeResult(machine.call(name, ...inputs, pairs, pairs.length / 2));
    if (!machine.isSwollen) this.#machine = machine;
    return result;
  }

  #report<Report>(
    command: string,
    input: Input,
    options: Options,
  ): { pyc: Uint8Array<ArrayBuffer>; report: Report } {
    const result = succeeded(this.run(command, input, { ...options, json: true }));
    return { pyc: result.output, report: JSON.parse(result.report) };
  }

  about(): AboutReport {
    return this.#report<AboutReport>("about", "", {}).report;
  }

  dis(input: Input, options: LogOptions & Pick<Options, "bytes"> = {}): DisReport {
    return this.#report<DisReport>("dis", input, options).report;
  }

  decompile(input: Input, options: LogOptions = {}): DecompileReport {
    return this.#report<DecompileReport>("decompile", input, options).report;
  }

  /** With `against`, a change for the worse shows in the report; it does not throw for that. */
  breaks(log: Input, options: Pick<Options, "python" | "against"> = {}): BreaksReport {
    const result = this.run("breaks", log, { ...options, json: true });
    return JSON.parse(succeeded(result, "refused", "fault").report);
  }

  /** Gives the verdicts; it does not throw for a difference. */
  diff(older: Bytes, newer: Bytes, options: Pick<Options, "function" | "python"> = {}): DiffReport {
    const inputs = [older, newer].map(toBytes).flatMap((bytes) => [bytes, bytes.length]);
    const result = this.#call("diff", inputs, { ...options, json: true });
    return JSON.parse(succeeded(result, "refused").report);
  }

  /** Gives the faults; it does not throw for them. */
  verify(input: Input, options: LogOptions = {}): (Fault & { function: string })[] {
    return JSON.parse(
      succeeded(this.run("verify", input, { ...options, json: true }), "fault").report,
    );
  }

  points(
    pyc: Bytes,
    options: { function: string } & Pick<
      Options,
      "handOver" | "like" | "with" | "passes" | "python"
    >,
  ): Point[] {
    return this.#report<Point[]>("points", pyc, options).report;
  }

  state(input: Input, options: LogOptions & { function: string; at: number }): StateReport {
    return this.#report<StateReport>("state", input, options).report;
  }

  rewrite(pyc: Bytes, options: Pick<Options, "passes" | "python"> = {}): Uint8Array<ArrayBuffer> {
    return succeeded(this.run("rewrite", pyc, options)).output;
  }

  split(
    pyc: Bytes,
    options: SplitOptions = {},
  ): { pyc: Uint8Array<ArrayBuffer>; report: SplitReport } {
    return this.#report("split", pyc, options);
  }

  explore(
    input: Input,
    options: Omit<Options, "json"> = {},
  ): { pyc: Uint8Array<ArrayBuffer>; report: ExploreReport } {
    return this.#report("explore", input, options);
  }

  text(pyc: Bytes, options: Pick<Options, "function" | "python"> = {}): string {
    return new TextDecoder().decode(succeeded(this.run("text", pyc, options)).output);
  }

  asm(text: Input): Uint8Array<ArrayBuffer> {
    return succeeded(this.run("asm", text)).output;
  }

  /** `python` is such as "3.12". A builder has an instance of its own, so needs no freeing. */
  builder(python: string, name: string): Builder {
    const machine = new Machine(this.#module);
    return new Builder(machine, machine.call("builder_new", python, name));
  }
}
