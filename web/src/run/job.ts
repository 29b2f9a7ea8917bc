// What the sandbox is asked to run. runner.py reads it.
import type { Transcript } from "./transcript";

export interface Job {
  pyc: Uint8Array;
  /** An expression to evaluate afterwards, or nothing. */
  call: string;
  source: string;
  /** What was typed for input(), line by line. False stands for the end of the input. */
  input: (string | false)[];
  /** How the names of the functions that a split makes begin. */
  prefixes: { resume: string; start: string };
  /** For each of the stepper's probes in the code: where it stands, and which values are cells. */
  sites: { when: string; cells: number[] }[];
  /** How many counting probes the code has. */
  counters: number;
  /** The code objects whose specialised bytes are wanted afterwards. */
  inspected: number[];
  /** A seed for moving objects to other addresses, or 0 to leave them. */
  scatter: number;
  /** See experiments.py. */
  experiment: "" | "hold" | "hide-frames" | "lower-limit";
  /** If given, the clock starts at this time, and goes on only by being read. */
  clockStart?: number;
}

export const AS_IT_IS = {
  sites: [],
  counters: 0,
  inspected: [],
  scatter: 0,
  experiment: "",
} satisfies Partial<Job>;

/** Runs code in the place of one program's, with that program's call, input and limits. */
export type Runner = (pyc: Uint8Array, changes?: Partial<Job>) => Promise<Transcript>;
