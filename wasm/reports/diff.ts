// What `diff` reports.
import type { Report } from "./listing.js";

export type Verdict = "identical" | "equivalent" | "different" | "added" | "removed";

/** Two instructions that stand side by side, by offset. A side that has none there is null. */
export interface DiffRow {
  old: number | null;
  new: number | null;
  same: boolean;
  /** The row at which different code first parts. */
  parting?: true;
}

export interface FunctionDiff {
  function: string;
  /** Of its own instructions. Code that is nested in it has an entry of its own. */
  verdict: Verdict;
  /** Why it is different, as a clause. */
  reason?: string;
  /** Both listings around the place where they part, as lines of text. */
  excerpt?: string;
  /** Both listings whole, for the one function that was asked for. */
  rows?: DiffRow[];
}

export interface DiffReport extends Report {
  /** The worst in `functions`. Code that was added or removed counts as different. */
  verdict: "identical" | "equivalent" | "different";
  functions: FunctionDiff[];
}
