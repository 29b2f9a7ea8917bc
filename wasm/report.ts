// The JSON that the core reports. Offsets are in bytes and every `end` is exclusive.
import type { Listing, Report } from "./reports/listing.js";
import type { LogFrame, LogSummary } from "./reports/log.js";
import type { HandOver, Piece, Point, Refusal } from "./reports/split.js";

export type * from "./reports/decompile.js";
export type * from "./reports/listing.js";
export type * from "./reports/log.js";
export type * from "./reports/split.js";

export interface FunctionEntry {
  function: string;
  name: string;
  firstLine: number;
  frame?: LogFrame;
}

/** An `id` numbers code in its own module, depth first; "@" and the id names it as a function. */
export interface ExploreReport extends Report {
  functions: FunctionEntry[];
  function: string;
  original?: Listing & { id: number };
  pieces: (Piece & { id: number })[];
  points: Point[];
  breaks: { function: string; offset: number; line: number | null; marker: boolean }[];
  refusals: Refusal[];
  emptyLines: number[];
  glossary: Record<string, string>;
  runnable?: boolean;
  /** A sentence that names the chosen passes which changed nothing. */
  idlePasses?: string;
  /** A sentence that says why the shown function, which was split, got no graph call. */
  idleGraphCall?: string;
  /** Of the function that is shown, if it was split. */
  handOver?: HandOver;
  assemblyFaults?: { line: number | null; cause: string }[];
  log?: LogSummary;
}

export interface VersionFacts {
  hasExceptionTable: boolean;
  /** Its `dis` prints the end of a handler's range 2 lower than opsplit does. */
  disPrintsInclusiveEnds: boolean;
  hasColumns: boolean;
  dynamoSupported: boolean;
}

export interface AboutReport {
  version: string;
  pythons: string[];
  /** By the names in `pythons`. */
  versions: Record<string, VersionFacts>;
  /** How the names of a split's resume functions, first part, graphs and relays begin. */
  prefixes: { resume: string; start: string; graph: string; relay: string };
  /** The PyTorch releases that `like` takes. */
  releases: { name: string; title: string }[];
  passes: { name: string; explanation: string; keepsBehaviour: boolean }[];
  /** `value` is null for a switch. */
  options: { name: string; value: string | null; summary: string; commands: string[] }[];
}
