// What a log says: its frames, why they broke, and what could not be read.

export interface LogFrame {
  /** TorchDynamo's compile id, such as "1/0": the second frame's first compilation. */
  id: string | null;
  rank: number | null;
  /** The function that hands over to this resume function. */
  caller: string | null;
}

/** One compilation of one function. */
export interface FrameSummary extends LogFrame {
  /** A name that this frame alone has. */
  function: string;
  name: string | null;
  file: string | null;
  firstLine: number | null;
  hasBytecode: boolean;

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
}
