// Which runs of rows fold to one line: generated code, unreachable code, what a head keeps for the
// case of an exception, and unchanged code that is far from every break.
import type { ExploreReport, Piece } from "../../../wasm/report";
import { type Cell, type CodeCell, type FoldCell, GAP, isCode, type Pair } from "./cells";
import { endsHandOver, generatedWords, isPrologue } from "./generated";
import { isOnSidePath, pathsOf, raisingWords } from "./paths";
import { runsOf } from "./search";
import { counted, widened } from "./words";

type Reason = FoldCell["reason"];

export interface Run {
  rows: Pair[];
  /** One for each side that has instructions here. Absent if these rows never fold. */
  folds?: [FoldCell | undefined, FoldCell | undefined];
}

// In rows: what stays in sight around a break or a change, and where a resume function goes on.
const KEPT_BEFORE = 4;
const KEPT_AFTER = 2;
const KEPT_RESUMED = 30;
const LEAST_FOLDED = 3;
const LEAST_UNCHANGED = 8;

const codeOn = (rows: Pair[], side: 0 | 1): CodeCell[] =>
  rows.map((row) => row[side]).filter(isCode);

const isUnfused = ({ instruction }: CodeCell): boolean => instruction.role === "unfuse";

/** It does just what its original did, in another form. */
const isRespelt = (cell: CodeCell): boolean =>
  isUnfused(cell) || cell.instruction.role === "share-local";

function rowsNearTheSplit(report: ExploreReport, rows: Pair[]): boolean[] {
  const broken = new Set(report.pieces.map(({ resume }) => resume?.breakOffset));
  const isNear = rows.map(() => false);
  const keep = (row: number, after: number): void => {
    isNear.fill(true, Math.max(0, row - KEPT_BEFORE), row + after + 1);
  };
  let entered: number | undefined;
  rows.forEach(([, cell], row) => {
    if (!isCode(cell) || cell.origin === undefined || cell.mark === "unreachable") return;
    const entry = report.pieces[cell.piece ?? 0]?.resume?.offset ?? Number.POSITIVE_INFINITY;
    if (cell.origin >= entry && entered !== cell.piece) {
      entered = cell.piece;
      keep(row, KEPT_RESUMED);
    } else if (broken.has(cell.origin)) keep(row, 0);
    else if (cell.mark === "changed" && !isRespelt(cell)) keep(row, KEPT_AFTER);
  });
  return isNear;
}

function reasonToFold(
  [left, right]: Pair,
  isFar: boolean,
  report: ExploreReport,
): Reason | undefined {
  const cells = [left, right].filter(isCode);
  const cell = cells.at(-1);
  if (!cell || cell.listing.faults.length) return undefined;
  if (cells.every(({ mark }) => mark === "unreachable")) return "unreachable";
  if (isOnSidePath(cell, report)) return "exceptional";
  if (cell.mark === "added" && cell.instruction.role) return "generated";
  if (cell === left) return isPrologue(cell) ? "generated" : undefined;
  return isFar && (cell.mark === "same" || isRespelt(cell)) ? "unchanged" : undefined;
}

function unchangedWords(held: CodeCell[]): string {
  const words = [counted(held.length, "unchanged instruction")];
  const lines = held.flatMap(({ instruction }) => instruction.position[0] ?? []);
  const [first, last] = widened(undefined, lines) ?? [];
  if (first !== undefined) words.push(first === last ? `line ${first}` : `lines ${first}–${last}`);
  if (held.some(isUnfused)) words.push("some unfused");
  return words.join(", ");
}

/** The original's side of a fold takes its reason from the rewritten side. */
function wordsFor(
  reason: Reason,
  held: CodeCell[],
  right: CodeCell[],
  report: ExploreReport,
): string {
  switch (reason) {
    case "unreachable":
      return counted(held.length, "unreachable instruction");
    case "unchanged":
      return unchangedWords(held);
    case "generated":
      return generatedWords(held, report);
    case "exceptional": {
      const instructions = right.map(({ instruction }) => instruction);
      const paths = pathsOf(right[0]?.listing as Piece, report);
      return `runs only if ${raisingWords(paths, instructions)}`;
    }
  }
}

/** A hand-over is one run. In a log, each of Dynamo's other tasks is one too. */
function isSameTask(last: Pair, row: Pair, { log }: ExploreReport): boolean {
  const [before, cell] = [last, row].map((pair) => pair.findLast(isCode) as CodeCell);
  if (!before || !cell || before.piece !== cell.piece) return false;
  if (endsHandOver(before) && !endsHandOver(cell)) return false;
  return !log || before.instruction.purpose === cell.instruction.purpose;
}

function findRuns(report: ExploreReport, rows: Pair[]): Run[] {
  const isSplit = report.pieces.some(({ resume }) => resume);
  const isNear = rowsNearTheSplit(report, rows);
  const judged = rows.map((row, index) => ({
    row,
    reason: reasonToFold(row, isSplit && !isNear[index], report),
  }));
  const runs = runsOf(
    judged,
    (last, { row, reason }) =>
      last.reason === reason && (reason !== "generated" || isSameTask(last.row, row, report)),
  );
  const seen = new Map<string, number>();
  let isPastHandOver = false;
  return runs.map((run): Run => {
    const reason = run[0]?.reason;
    const pairs = run.map(({ row }) => row);
    const sides = [codeOn(pairs, 0), codeOn(pairs, 1)] as const;
    if (pairs.some(([, cell]) => cell.kind === "heading")) isPastHandOver = false;
    if (sides[1].some(endsHandOver)) isPastHandOver = true;
    // What follows a hand-over stands between it and the resume function, so it folds sooner.
    const least = reason === "unchanged" && !isPastHandOver ? LEAST_UNCHANGED : LEAST_FOLDED;
    if (!reason || run.length < least) return { rows: pairs };
    const group = `${sides[1][0]?.piece} ${reason}`;
    seen.set(group, (seen.get(group) ?? 0) + 1);
    const key = `${group} ${seen.get(group)}`;
    const fold = (held: CodeCell[]): FoldCell | undefined => {
      if (!held.length) return undefined;
      const words = wordsFor(reason, held, sides[1], report);
      return { kind: "fold", key, reason, held, words, isOpen: false };
    };
    return { rows: pairs, folds: [fold(sides[0]), fold(sides[1])] };
  });
}

const found = new WeakMap<Pair[], Run[]>();

/** An open fold stays as a heading over its rows, so that it can be closed again. */
export function folded(
  report: ExploreReport,
  rows: Pair[],
  isOpen: (key: string) => boolean,
): Pair[] {
  const runs = found.get(rows) ?? findRuns(report, rows);
  found.set(rows, runs);
  return runs.flatMap(({ rows: held, folds }): Pair[] => {
    if (!folds) return held;
    const [left, right] = folds;
    if (!isOpen((left ?? right)?.key ?? "")) return [[left ?? GAP, right ?? GAP]];
    const opened = (fold: FoldCell | undefined): Cell => (fold ? { ...fold, isOpen: true } : GAP);
    return [[opened(left), opened(right)], ...held];
  });
}
