// What a log says: its frames, why they broke, and what could not be read.

export interface LogFrame {
  /** TorchDynamo's compile id, such as "1/0": the second frame's first compilation. */
  id: string | null;
  rank: number | null;
  /** The function that hands over to this resume function. */
  caller: string | null;
}

/** What became of a frame. docs/logs.md defines each. */
export type Fate = "compiled" | "skipped" | "limit" | "failed" | "stopped" | "unknown";

/** One of the resume functions that a frame's new code can call. */
export interface ResumeLink {
  /** The global that the new code calls, such as `__resume_at_22_2`; null if it shows none. */
  global: string | null;
  /** After a test of truth: for which answer it is called. */
  branch: boolean | null;
  /** The `function` of each compilation of it. Empty if it never ran, or the log does not say. */
  frames: string[];
}

/** One compilation of one function. */
export interface FrameSummary extends LogFrame {
  /** A name that this frame alone has. */
  function: string;
  name: string | null;
  file: string | null;
  firstLine: number | null;
  hasBytecode: boolean;
  hasGraph: boolean;
  hasGuards: boolean;
  /** As the source calls it: `forward` for `torch_dynamo_resume_in_forward_at_14`. */
  sourceName: string | null;
  /** From 0. Ids start again after `torch.compiler.reset()` and in each process: a new run. */
  run: number;
  fate: Fate;
  /**
   * Why it was not compiled. A frame that is "skipped" without one is mostly harmless: TorchDynamo
   * says nothing when it finds nothing to compile.
   */
  cause: string | null;
  resumes: ResumeLink[];
  /** The guards that failed, if that is why it was compiled again. */
  recompile: string | null;
  /** Why TorchDynamo gave up on it, if it did. */
  skipped: string | null;
}

export interface StackEntry {
  file: string;
  line: number;
  name: string;
  /** The source line, if the log shows it. */
  text: string | null;
}

export interface GraphBreak {
  file: string | null;
  line: number | null;
  reason: string | null;
  explanation: string | null;
  hints: string[];
  /** What TorchDynamo was tracing, in its own terms. */
  context: string | null;
  /** PyTorch's page on this kind of break. */
  link: string | null;
  /** The calls that led to it, outermost first. */
  stack: StackEntry[];
  /** The compile id of its frame. */
  frame: string | null;
  /** The `function` of its frame. */
  function: string | null;
  outcome: "resumed" | "skipped" | null;
  effect: BreakEffect | null;
  rank: number | null;
  /** An index into `sites`; null if the log gives no place. */
  site: number | null;
}

/**
 * What a break did to its frame, dearest first: it was an error; all of the frame runs as plain
 * Python; the rest of it does; or compiling went on in a resume function.
 */
export type BreakEffect = "stopped" | "skipped" | "rest-skipped" | "resumed";

/** A line at which one or more breaks happened. */
export interface Site {
  file: string;
  line: number;
  reason: string | null;
  /** Of its entries in `breaks`, on all ranks. */
  count: number;
  /** The function that holds the line, as the source calls it. */
  name: string | null;
  /** The source line, if the log shows it. */
  text: string | null;
  explanation: string | null;
  hints: string[];
  link: string | null;
  /** Of other breaks on this line. */
  otherReasons: string[];
  /** The dearest of its breaks' effects. */
  effect: BreakEffect | null;
  /** The calls that led to it, outermost first. The last is the site itself. */
  stack: StackEntry[];
  /** If the site is in an installed library: the innermost call in `stack` that is not. */
  userLine: StackEntry | null;
  /** The `function` of each frame that broke here. */
  frames: string[];
  ranks: number[];
}

/** A function that was not compiled, with all its frames that met that fate for that cause. */
export interface Uncompiled {
  /** As the source calls it. */
  name: string | null;
  file: string | null;
  line: number | null;
  /** "unknown" where a trace does not say whether a break skipped the frame or stopped the run. */
  fate: Exclude<Fate, "compiled">;
  cause: string | null;
  /** An index into `sites`, if a break is to blame. */
  site: number | null;
  frames: string[];
}

/** The recompilations of one function that one guard caused. */
export interface RecompileGroup {
  name: string | null;
  file: string | null;
  line: number | null;
  /** Without the values that change, as in `tensor 'x' size mismatch at index 0`. */
  guard: string;
  /** The last failure, in full. */
  example: string;
  count: number;
  frames: string[];
}

/** Text that looks like part of a listing, and was left out. */
export interface LogProblem {
  /** Of the log. */
  line: number;
  cause: string;
}

export interface BreaksReport {
  breaks: GraphBreak[];
  frames: FrameSummary[];
  /** Which TORCH_LOGS would show what this log lacks. */
  advice: string | null;
  /** Such as "17 breaks at 7 places, 9 graphs; 1 function not compiled". */
  headline: string;
  /** By what they cost, dearest first. */
  sites: Site[];
  /** Worst first. It leaves out frames that were skipped without a cause. */
  notCompiled: Uncompiled[];
  /** Commonest first. */
  recompiles: RecompileGroup[];
  ranks: number[];
  runs: number;
}

/** What `breaks` reports when its option `against` holds an earlier log, trace or report. */
export interface ComparedReport extends BreaksReport {
  /** Sites of this run alone. */
  added: Site[];
  /** Sites of the earlier run alone. Their `frames` are empty. */
  gone: Site[];
  /** Those of `notCompiled` that the earlier run did not have, and any that it compiled. */
  noLongerCompiled: Uncompiled[];
}

export interface LogReading {
  /** The versions that fit. */
  pythons: string[];
  /** Says what depends on the choice, if several versions fit and none was stated. */
  doubt: string | null;
  problems: LogProblem[];
}

export interface LogSummary extends BreaksReport, LogReading {
  fromTorch: boolean;
  lines: number;
  linesUnderstood: number;
  /** Of the chosen frame. Only a capture has `source`, the text of the frame's whole file. */
  chosen: { graph: string | null; guards: string | null; source: string | null };
  /** Only a capture has them: the files of its frames, its sites and the calls that led there. */
  sources: { file: string; text: string }[];
}
