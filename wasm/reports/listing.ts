// One code object: its instructions, tables and faults.
import type { LogReading } from "./log.js";

/** Line, end line, column, end column. Columns count UTF-8 bytes from 0. */
export type Position = [number | null, number | null, number | null, number | null];

export interface Instruction {
  offset: number;
  /** Where its EXTENDED_ARGs start, which is where jumps land. */
  start: number;
  op: string;
  /** The name that was printed, where the interpreter had specialised `op`. */
  specialised?: string;
  arg?: number;
  meaning?: string;
  /** In hexadecimal, from `start` to the end of its caches. */
  bytes: string;
  position: Position;
  target?: number;
  /** Of the stack before it: null where it is unreachable, absent where the code is broken. */
  depth?: number | null;
  /** The offset of the original instruction that it stands for. */
  origin?: number;
  role?: string;
  purpose?: string;
}

export interface Encoding {
  form: string;
  bytes: string;
  fields: { name: string; bytes: string; stored: number; value: number }[];
}

export interface ExceptionRange {
  start: number;
  end: number;
  target: number;
  depth: number;
  lasti: boolean;
  encoding?: Encoding;
}

export interface LineEntry {
  start: number;
  end: number;
  position: Position;
  encoding?: Encoding;
}

/** `first` and `end` index the instructions, and the edges index the blocks. */
export interface BasicBlock {
  first: number;
  end: number;
  next: number | null;
  jump: number | null;
  handler: number | null;
}

export interface Fault {
  offset: number | null;
  kind: string;
  cause: string;
}

export interface Fields {
  filename: string;
  flags: number;
  argumentCount: number;
  positionalOnlyCount: number;
  keywordOnlyCount: number;
  stackSize: number;
  codeSize: number;
  variables: { name: string; kinds: string[] }[];
  names: string[];
  constants: string[];
}

export interface Listing {
  name: string;
  firstLine: number;
  /** Absent for code read from a log. */
  fields?: Fields;
  /** For code read from a log: the file that its heading names. */
  file?: string;
  /** The text lacks part of this code, so there are no depths, blocks or faults. */
  partial?: true;
  /** Where instructions are missing. `end` is null where the text does not show how many. */
  gaps?: { start: number; end: number | null }[];
  instructions: Instruction[];
  exceptionTable: ExceptionRange[];
  lineTable: LineEntry[];
  blocks: BasicBlock[];
  faults: Fault[];
}

export interface Report {
  python: string;
  hasExceptionTable: boolean;
}

export interface DisReport extends Report {
  functions: (Listing & { function: string })[];
  log?: LogReading;
}

export interface StackSlot {
  kind: string;
  what: string;
  producers: number[];
}

/** Stacks are listed from the top down. */
export interface StateReport {
  reachable: boolean;
  before?: StackSlot[];
  after?: StackSlot[];
  afterJump?: StackSlot[];
  variables?: {
    name: string;
    live: boolean;
    cell: boolean;
    binding: "bound" | "unbound" | "either" | null;
  }[];
}
