// Asks a version's own compiler for its stages. The Python in compiler_stages/ makes the report.
import type { Position } from "../../../wasm/report";
import { compilerFor } from "./compiler";
import { ask } from "./core";

/** Line, end line, column and end column, as in a Position. */
export type Span = [number, number, number, number];

export interface TokenRow {
  kind: string;
  /** As Python's `repr` writes it. */
  text: string;
  span: Span;
  isForParser: boolean;
}

export interface NodeRow {
  depth: number;
  /** Of its parent. */
  field: string;
  kind: string;
  details: string;
  span: Span | null;
  /** Where folding changes the node: what the other tree has in its place. */
  twin?: string;
}

interface InScope {
  /** Of the scope's code object, or null if it has none. */
  id: number | null;
  depth: number;
  line: number;
}

export interface ScopeRow extends InScope {
  scope: string;
  type: string;
}

export type Access = "load" | "store" | "delete" | "share" | "hide";

export interface NameRow extends InScope {
  name: string;
  kind: "local" | "cell" | "free" | "global";
  /** Backticks mark code. */
  why: string;
  /** Those that load come first. */
  instructions: { access: Access; op: string; offsets: number[] }[];
  spans: Span[];
}

export type Change = "same" | "changed" | "folded" | "fused" | "copied" | "removed" | "added";

/** It has a generated instruction, a final one, or both. */
export interface StepRow {
  before?: { index: number; op: string; operand: string; position: Position | null };
  /** An offset. */
  final?: number;
  finalOp?: string;
  change: Change;
  note: string;
}

export interface Stage<Row> {
  rows: Row[];
  /** Why there are no rows. */
  unavailable?: string;
  isCut?: boolean;
}

export interface Stages {
  /** Of a long source: the first and last line that the rows are about. */
  lines: [number, number] | null;
  tokens: Stage<TokenRow>;
  tree: Stage<NodeRow>;
  folded: Stage<NodeRow>;
  scopes: Stage<ScopeRow | NameRow>;
  optimisation: Stage<StepRow>;
  opcodes: Opcodes;
}

/** As much as the page itself reads of the core's report `compiling`. */
type Opcodes = Record<string, { help: string | null; isPseudo?: true }>;

const FILES = import.meta.glob<string>("./compiler_stages/*.py", {
  query: "?raw",
  import: "default",
  eager: true,
});
const NO_INPUT = new Uint8Array();

const opcodesByPython = new Map<string, Opcodes>();
/** The workers that have the package. */
const installed = new WeakSet<object>();

async function opcodesOf(python: string): Promise<Opcodes> {
  const known = opcodesByPython.get(python);
  if (known) return known;
  const { report } = await ask<{ opcodes: Opcodes }>("compiling", NO_INPUT, { python });
  opcodesByPython.set(python, report.opcodes);
  return report.opcodes;
}

/** `id` is the code object whose instructions are wanted. */
export async function stagesOf(python: string, source: string, id: number): Promise<Stages> {
  const opcodes = await opcodesOf(python);
  const answer = await compilerFor(python).use(async (api) => {
    if (!installed.has(api)) await api.install(FILES);
    installed.add(api);
    return api.ask("compiler_stages", JSON.stringify({ source, id, opcodes }));
  });
  if (typeof answer !== "string") throw new Error(answer.message);
  return { ...JSON.parse(answer), opcodes };
}
