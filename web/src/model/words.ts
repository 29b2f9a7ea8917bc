// How the report's values read, in the page and in a bug report alike.
import type { ExceptionRange, Instruction, Piece, Position } from "../../../wasm/report";

export function positionWords([line, endLine, column, endColumn]: Position): string {
  if (line === null) return "no line";
  if (column === null) return `line ${line}`;
  return `${line}:${column}–${endLine === line ? "" : `${endLine}:`}${endColumn}`;
}

export const handlerWords = ({ target, depth, lasti }: ExceptionRange): string =>
  `→ ${target}, depth ${depth}${lasti ? ", lasti" : ""}`;

export function pieceWords({ kind, resume }: Piece): string {
  if (resume)
    return resume.offset === null
      ? "resume function"
      : `resumes at ${resume.offset}${resume.jumped ? ", after the jump" : ""}`;
  return {
    whole: "",
    head: "head",
    "inner-head": "head, when a caller splits through it",
    graph: "stands for the compiled graph",
    start: "the first part, which the driver runs",
    resume: "",
  }[kind];
}

export const shortened = (text: string, most: number): string =>
  text.length > most ? `${text.slice(0, most - 1)}…` : text;

export const spaced = (hex: string): string => hex.replace(/..(?!$)/g, "$& ");

/** The instruction's own two bytes, without its prefixes and caches. */
export const opcodeBytes = ({ bytes, offset, start }: Instruction): string =>
  spaced(bytes.slice(2 * (offset - start)).slice(0, 4));

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** "a, b and c". */
export const listed = (items: string[]): string =>
  items.length > 1 ? `${items.slice(0, -1).join(", ")} and ${items.at(-1)}` : items.join();

/** The first and the last. */
export type LineRange = [number, number];

/** The least range that also holds those lines. */
export function widened(range: LineRange | undefined, lines: number[]): LineRange | undefined {
  return lines.reduce(
    (known, line): LineRange => [
      Math.min(known?.[0] ?? line, line),
      Math.max(known?.[1] ?? line, line),
    ],
    range,
  );
}
