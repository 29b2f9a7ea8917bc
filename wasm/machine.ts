// One instance of the core, and the passing of values across to it.

const STATUSES = ["ok", "refused", "fault", "usage", "bad-input", "limit", "no-memory"] as const;
export type Status = (typeof STATUSES)[number];

export interface Result {
  status: Status;
  message: string;
  /** A byte offset, or a line if the input is text. */
  position: number | null;
  output: Uint8Array<ArrayBuffer>;
  report: string;
}

/** Arrays become arrays of 32-bit words, each item passed in the same way. */
export type Argument = number | boolean | string | Uint8Array | null | Argument[];

type Exports = Record<string, (...values: number[]) => number>;

const MOST_MEMORY_KEPT = 128 << 20;

export class Machine {
  readonly #exports: Exports;
  readonly #memory: WebAssembly.Memory;

  constructor(module: WebAssembly.Module) {
    const { exports } = new WebAssembly.Instance(module, {
      env: { emscripten_notify_memory_growth() {} },
    });
    this.#exports = exports as Exports;
    this.#memory = exports.memory as WebAssembly.Memory;
    this.#invoke("_initialize");
  }

  /** WebAssembly memory never shrinks, so an instance that a huge input has swollen is dropped. */
  get isSwollen(): boolean {
    return this.#memory.buffer.byteLength >= MOST_MEMORY_KEPT;
  }

  #invoke(name: string, ...values: number[]): number {
    return this.#exports[name]?.(...values) ?? 0;
  }

  #bytes(pointer: number, size?: number): Uint8Array {
    return new Uint8Array(this.#memory.buffer, pointer, size);
  }

  #pass(value: Argument, owned: number[]): number {
    if (value === null || typeof value === "number" || typeof value === "boolean")
      return Number(value);
    const bytes = Array.isArray(value)
      ? new Uint8Array(Uint32Array.from(value, (item) => this.#pass(item, owned)).buffer)
      : typeof value === "string"
        ? new TextEncoder().encode(`${value}\0`)
        : value;
    const pointer = this.#invoke("malloc", bytes.length + 1);
    if (!pointer) throw new RangeError("opsplit: out of memory");
    owned.push(pointer);
    this.#bytes(pointer).set(bytes);
    return pointer;
  }

  /** Calls opsplit_<name>. */
  call(name: string, ...values: Argument[]): number {
    return this.callExport(`opsplit_${name}`, ...values);
  }

  callExport(name: string, ...values: Argument[]): number {
    const owned: number[] = [];
    try {
      return this.#invoke(name, ...values.map((value) => this.#pass(value, owned)));
    } finally {
      for (const pointer of owned) this.#invoke("free", pointer);
    }
  }

  text(pointer: number): string {
    const bytes = this.#bytes(pointer);
    return new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0)));
  }

  /** Copies a result out, and frees it. */
  takeResult(handle: number): Result {
    const part = (name: string): number => this.call(`result_${name}`, handle);
    const result: Result = {
      status: STATUSES[part("status")] ?? "usage",
      message: this.text(part("message")),
      position: part("position") < 0 ? null : part("position"),
      output: this.#bytes(part("output"), part("output_size")).slice(),
      report: this.text(part("report")),
    };
    part("free");
    return result;
  }
}

export class OpsplitError extends Error {
  override readonly name = "OpsplitError";
  readonly status: Status;
  readonly position: number | null;

  constructor({ message, status, position }: Pick<Result, "message" | "status" | "position">) {
    super(message);
    this.status = status;
    this.position = position;
  }
}

export function succeeded(result: Result, ...tolerated: Status[]): Result {
  if (result.status !== "ok" && !tolerated.includes(result.status)) throw new OpsplitError(result);
  return result;
}
