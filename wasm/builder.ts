// The builder of opsplit.h, which explains each call. finish() throws the first mistake.
import { type Argument, type Machine, succeeded } from "./machine.js";

const PLACES = ["local", "cell", "global", "attribute", "item"] as const;
const CONTAINERS = ["tuple", "list", "set", "dict", "slice"] as const;
export type Place = (typeof PLACES)[number];
export type Container = (typeof CONTAINERS)[number];
export type Label = number;

export type Source =
  | { constant: string }
  | { local: string }
  | { cell: string }
  | { global: string }
  | { attribute: string; of: Source }
  | { item: Source; of: Source }
  | { container: Exclude<Container, "slice">; parts: Source[] }
  | { graphOutput: number; local: string };

export interface Template {
  pyc: Uint8Array;
  function: string;
  renames?: Record<string, string>;
  /** How deep the stack is already. */
  depth?: number;
  placeholder?: string;
}

export class Builder {
  readonly #machine: Machine;
  readonly #handle: number;
  readonly #root: { handle: number; finished: boolean };
  readonly #sources = new Map<Source, number>();

  /** @internal */
  constructor(machine: Machine, handle: number, root = { handle, finished: false }) {
    this.#machine = machine;
    this.#handle = handle;
    this.#root = root;
  }

  #ask(name: string, ...values: Argument[]): number {
    if (this.#root.finished) throw new Error("opsplit: this builder is finished");
    return this.#machine.call(name, this.#handle, ...values);
  }

  #do(name: string, ...values: Argument[]): this {
    this.#ask(name, ...values);
    return this;
  }

  parameter = (name: string): this => this.#do("add_parameter", name);
  line = (line: number): this => this.#do("set_line", line);
  uniqueName = (prefix: string): string => this.#machine.text(this.#ask("unique_name", prefix));

  /** `literal` is Python, such as "(1, 'a')". */
  constant = (literal: string): this => this.#do("emit_constant", literal);
  load = (place: Place, name = ""): this => this.#do("emit_load", PLACES.indexOf(place), name);
  store = (place: Place, name = ""): this => this.#do("emit_store", PLACES.indexOf(place), name);
  delete = (place: Place, name = ""): this => this.#do("emit_delete", PLACES.indexOf(place), name);
  import = (module: string): this => this.#do("emit_import", module);
  operator = (symbol: string): this => this.#do("emit_operator", symbol);
  container = (kind: Container, values: number): this =>
    this.#do("emit_container", CONTAINERS.indexOf(kind), values);
  unpack = (values: number): this => this.#do("emit_unpack", values);
  print = (): this => this.#do("emit_print");
  return = (): this => this.#do("emit_return");

  copy = (depth: number): this => this.#do("emit_copy", depth);
  swap = (depth: number): this => this.#do("emit_swap", depth);
  rotate = (depth: number): this => this.#do("emit_rotate", depth);
  pop = (): this => this.#do("emit_pop");

  callable = (): this => this.#do("emit_callable");
  call = (count: number, keywords: string[] = []): this =>
    this.#do(
      "emit_call",
      count,
      keywords.length ? `(${keywords.map((name) => JSON.stringify(name))},)` : null,
    );
  callStar = (withMapping = false): this => this.#do("emit_call_star", withMapping);
  method = (name: string): this => this.#do("emit_method", name);
  callMethod = (count: number): this => this.#do("emit_call_method", count);
  callableDepth = (count: number): number => this.#ask("callable_depth", count);

  label = (): Label => this.#ask("label_new");
  bind = (label: Label): this => this.#do("label_bind", label);
  jump = (label: Label): this => this.#do("emit_jump", label);
  jumpIf = (truth: boolean, label: Label): this => this.#do("emit_jump_if", truth, label);

  /** Pushes a function that `write` builds. Its cells are this one's. */
  closure(name: string, write: (inner: Builder) => void): this {
    const inner = this.#ask("builder_inner", name);
    write(new Builder(this.#machine, inner, this.#root));
    return this.#do("emit_closure", inner);
  }

  #describe(source: Source): number {
    const part = (inner: Source): number => this.#sourceNumber(inner);
    if ("constant" in source) return this.#ask("source_constant", source.constant);
    if ("graphOutput" in source)
      return this.#ask("source_graph_output", source.local, source.graphOutput);
    if ("attribute" in source)
      return this.#ask("source_attribute", part(source.of), source.attribute);
    if ("item" in source) return this.#ask("source_item", part(source.of), part(source.item));
    if ("container" in source) {
      const kind = CONTAINERS.indexOf(source.container);
      return this.#ask("source_container", kind, source.parts.map(part), source.parts.length);
    }
    const [place, name] = Object.entries(source)[0] ?? [];
    return this.#ask("source_variable", PLACES.indexOf(place as Place), name ?? null);
  }

  #sourceNumber(source: Source): number {
    const number = this.#sources.get(source) ?? this.#describe(source);
    this.#sources.set(source, number);
    return number;
  }

  /** Pushes each. One container object that is given twice is built once. */
  sources(...sources: Source[]): this {
    return this.#do(
      "emit_sources",
      sources.map((source) => this.#sourceNumber(source)),
      sources.length,
    );
  }

  /** Leaves the template's return value on the stack. `fill` emits in its placeholder's place. */
  template(
    { pyc, function: name, renames = {}, depth = 0, placeholder }: Template,
    fill?: () => void,
  ): this {
    const pairs = Object.entries(renames);
    this.#do(
      "template_start",
      pyc,
      pyc.length,
      name,
      pairs.flat(),
      pairs.length,
      depth,
      placeholder ?? null,
    );
    fill?.();
    return this.#do("template_finish");
  }

  /** A .pyc that defines the function. */
  finish(): Uint8Array {
    const result = this.#machine.takeResult(this.#ask("builder_finish"));
    this.#root.finished = this.#handle === this.#root.handle;
    return succeeded(result).output;
  }
}
