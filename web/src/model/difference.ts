// Two programs' instructions row by row, as the core's `diff` lines them up, and its verdict in words.
import type { Listing } from "../../../wasm/report";
import type { DiffReport, DiffRow, FunctionDiff } from "../../../wasm/reports/diff";
import { type Cell, GAP, type Pair } from "./cells";
import { between } from "./light";
import { counted } from "./words";

function cellAt(listing: Listing, offset: number | null, isSame: boolean): Cell {
  const [instruction] = offset === null ? [] : between(listing, offset, offset + 1);
  if (!instruction) return GAP;
  const origin = instruction.offset;
  const mark = isSame ? "same" : "differs";
  return { kind: "code", listing, piece: undefined, instruction, origin, mark };
}

export const alignByDiff = (older: Listing, newer: Listing, rows: DiffRow[]): Pair[] =>
  rows.map((row) => [cellAt(older, row.old, row.same), cellAt(newer, row.new, row.same)]);

const MOST_NAMED = 3;

function nestedWords({ function: name, verdict }: FunctionDiff): string {
  if (verdict === "added") return `\`${name}\` is only in the second`;
  return verdict === "removed" ? `\`${name}\` is only in the first` : `\`${name}\` is ${verdict}`;
}

function ownWords({ verdict, reason }: FunctionDiff): string {
  if (verdict === "identical") return "the same instructions and handlers, apart from positions";
  if (verdict === "equivalent")
    return "laid out otherwise, but every path does the same operations in the same order";
  return reason ?? "the instructions differ";
}

/** What follows the verdict. Backticks mark code. */
export function verdictWords({ functions: [own, ...nested] }: DiffReport): string {
  const unlike = nested.filter(({ verdict }) => verdict !== "identical");
  const rest = unlike.length - MOST_NAMED;
  const clauses = [
    ...(own ? [ownWords(own)] : []),
    ...unlike.slice(0, MOST_NAMED).map((one) => `nested ${nestedWords(one)}`),
    ...(rest > 0 ? [`and ${counted(rest, "more nested function")}`] : []),
  ];
  return `${clauses.join("; ")}.`;
}
