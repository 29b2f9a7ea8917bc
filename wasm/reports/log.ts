// What a log says.

export interface LogFrame {
  id: string | null;
  rank: number | null;
  caller: string | null;
}

export interface LogSummary {
  fromTorch: boolean;
  lines: number;
  linesUnderstood: number;
  pythons: string[];
}

export interface GraphBreak {
  file: string | null;
  line: number | null;
  reason: string | null;
  frame: string | null;
  outcome: "resumed" | "skipped" | null;
}

export interface BreaksReport {
  breaks: GraphBreak[];
}
