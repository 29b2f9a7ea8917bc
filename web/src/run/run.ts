// What a run is: what was asked, the programs that answer to that, and what came of them.
import { originalPycOf, type Side } from "../engine/core";
import { isSameKey, type Key } from "../engine/request";
import type { Annotation } from "../model/annotations";
import { isPlain } from "../model/plain";
import type { Document, Outcome } from "../state/document";
import type { Job } from "./job";
import type { Recording } from "./recording";
import type { Transcript } from "./transcript";
import type { Verdict } from "./verdict";

/** All that decides what a run gives. The lists have an item for each document. */
export interface RunRequest {
  keys: Key[];
  calls: string[];
  /** Empty if no document is source: a file says its own version. */
  python: string;
}

export function isSameRequest(one: RunRequest, other: RunRequest): boolean {
  return (
    one.python === other.python &&
    one.keys.length === other.keys.length &&
    one.keys.every((key, nth) => isSameKey(key, other.keys[nth] as Key)) &&
    one.calls.every((call, nth) => call === other.calls[nth])
  );
}

export interface Program {
  title: string;
  outcome: Outcome;
  side: Side;
  call: string;
}

/** By "code offset". */
export type Annotated = Record<string, Annotation>;

/** Plain data, which a saved page can hold. The lists have an item for each program. */
export interface Results {
  transcripts: Transcript[];
  /** On an original and its rewritten form. */
  verdict?: Verdict;
  recordings?: Recording[];
  /** How many instructions each ran, or why that is not known. */
  totals?: (number | string)[];
  annotated?: Annotated[];
}

export type Activity = "running" | "recording" | "judging" | "counting";

export interface Run extends Results {
  request: RunRequest;
  input: Job["input"];
  /** Whether it is for the stepper. */
  records: boolean;
  /** Empty until the code is there. */
  programs: Program[];
  /** Absent once it is over. */
  activity?: Activity;
  isStopped?: boolean;
  refusal?: string;
}

/** What the one who carries out a run is given. */
export interface Control {
  seconds: number;
  stop: AbortSignal;
  update(change: Partial<Run>): void;
}

/** execute.ts runs programs, and replay.ts plays back what a saved page holds. */
export interface Executor {
  execute(run: Run, control: Control): Promise<void>;
  annotate(run: Run, control: Control): Promise<void>;
  /** Gets ready for a run on these versions, for as long as the page is idle. */
  prepare(pythons: string[], isIdle: () => boolean): void;
}

export const pycOf = ({ outcome, side }: Program): Uint8Array =>
  side === "original" ? (outcome.input as Uint8Array) : outcome.output;

/** The code that the page shows of a program. */
export function listingsOf({ outcome: { report }, side }: Program) {
  return side === "original" ? [report.original ?? []].flat() : report.pieces;
}

export const isBeforeAndAfter = ([one, other]: Program[]): boolean =>
  one?.outcome === other?.outcome;

async function runnableOutcome(doc: Document, python: string): Promise<Outcome> {
  const columns = doc.columns.peek();
  const column = columns.find((one) => one.python === python) ?? columns[0];
  // A saved page runs nothing, so it need not compile what came with it.
  const outcome = await (IS_VIEWER ? column?.settled() : column?.trusted());
  const which = doc.role === "second" ? " of the second program" : "";
  if (!outcome)
    throw new Error(`There is nothing${which} to run. ${column?.trouble.peek()?.message ?? ""}`);
  if (outcome.report.log)
    throw new Error("A log cannot be run: it does not hold the program's constants.");
  if (!outcome.report.runnable)
    throw new Error(`The edited text${which} has faults, so it is not run.`);
  return { ...outcome, input: await originalPycOf(outcome) };
}

/** One document runs before and after its rewriting, if it has any. Of two, each runs as rewritten. */
export async function programsFor(docs: Document[], request: RunRequest): Promise<Program[]> {
  const outcomes = await Promise.all(docs.map((doc) => runnableOutcome(doc, request.python)));
  return outcomes.flatMap((outcome, nth): Program[] => {
    const program = (title: string, side: Side): Program => ({
      title,
      outcome,
      side,
      call: request.calls[nth] ?? "",
    });
    if (docs.length > 1)
      return [program(nth ? "second" : "first", isPlain(outcome) ? "original" : "rewritten")];
    if (isPlain(outcome)) return [program("program", "original")];
    return [program("original", "original"), program("rewritten", "rewritten")];
  });
}
