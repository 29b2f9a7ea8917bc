// Code as Python.
import type { Report } from "./listing.js";

/** An expression within a line. Columns count UTF-16 units from 0, as JavaScript's strings do. */
export interface PythonSpan {
  start: number;
  end: number;
  /** The instructions that make this expression itself, without those of the spans inside it. */
  offsets: number[];
}

export interface PythonLine {
  /** Every instruction that the line stands for, its spans' included, in ascending order. */
  offsets: number[];
  /** In order of `start`. Spans nest, and an outer one comes before those inside it. */
  spans: PythonSpan[];
  /** On a line in the body of a nested function or class: its `id`. Such a line has no offsets. */
  nested?: number;
  /** On a line of a function that the text defines for its own use, such as `___split_group`. */
  helper?: true;
}

/** A name in the text that stands for a constant which has no literal, such as a dtype. */
export interface NamedConstant {
  name: string;
  /** The constant as it prints. */
  text: string;
  /** Its number, where it is a live object that the Python package has hidden from marshal. */
  number?: number;
}

export interface Decompiled {
  function: string;
  /** The N of `@N`. */
  id: number;
  /** One `def` for a function, one `class` for a class body, and statements for a module. */
  text: string;
  /** Whether the text is real Python that behaves as the code does. It is true either way. */
  exact: boolean;
  /** Where it is not exact: what Python has no spelling for, such as "a jump into a loop". */
  reason?: string;
  /**
   * Where it is exact: a module that holds the text and compiles by itself. The code that the text
   * stands for has the qualified name `function` in it.
   */
  standalone?: { source: string; function: string };
  /** The text is exact only with these names bound, as globals. */
  constants?: NamedConstant[];
  /** For code that only evaluates annotations or type parameters: the `id` whose text has them. */
  shownIn?: number;
  /**
   * One for each line of `text`. Offsets are the `offset` of the listing's instructions. Each
   * reachable instruction is in at least one line, and an unreachable one is in none.
   */
  lines: PythonLine[];
}

export interface DecompileReport extends Report {
  functions: Decompiled[];
}
