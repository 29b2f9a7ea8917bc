// A function or a split as rows of Python: its lines, its folds, and a label at each break.
import type { Decompiled, ExploreReport, Listing, Piece } from "../../../wasm/report";
import { brokenOffsets } from "./breaks";
import { groupWords, handOverWords } from "./generated";
import { listingOf } from "./light";
import { foldsOfLines, type LineFold } from "./python-folds";
import { isSuspension, type TextLine, textLinesOf } from "./python-lines";

export interface PythonLineRow extends TextLine {
  kind: "line";
  piece: number | undefined;
  hasBreak: boolean;
  /** On the first of a group of added lines: what the group does. */
  note: string | undefined;
}

export interface PythonFoldRow extends LineFold {
  kind: "fold";
  piece: number | undefined;
  key: string;
  isOpen: boolean;
}

export type PythonRow =
  | PythonLineRow
  | PythonFoldRow
  /** `offsets` are the original's. Backticks mark code. */
  | { kind: "break"; piece: number | undefined; offsets: number[]; text: string }
  | { kind: "heading"; piece: number }
  | { kind: "remark"; text: string };

/** The resume functions that this code leads to. The original leads to them all. */
function resumesAfter({ pieces }: ExploreReport, piece: number | undefined): Piece[] {
  const next = pieces[piece ?? -1]?.handsOverTo.flatMap((index) => pieces[index] ?? []) ?? pieces;
  return next.filter(({ resume }) => resume);
}

/** Each break stands on one line: the first that has its instruction. */
function breaksOn(
  report: ExploreReport,
  piece: number | undefined,
  lines: TextLine[],
): Map<TextLine, number[]> {
  const wanted =
    piece === undefined || report.log
      ? brokenOffsets(report)
      : new Set(resumesAfter(report, piece).map(({ resume }) => resume?.breakOffset));
  const found = new Map<TextLine, number[]>();
  for (const line of lines) {
    const origins = line.instructions.map((one) => (piece === undefined ? one.offset : one.origin));
    const here = origins.filter((origin) => origin !== undefined && wanted.delete(origin));
    if (here.length) found.set(line, here as number[]);
  }
  return found;
}

/** Undefined where the break was refused. */
function breakWords(
  report: ExploreReport,
  piece: number | undefined,
  offsets: number[],
): string | undefined {
  const line = report.original?.instructions.find(({ offset }) => offset === offsets[0])
    ?.position[0];
  const where = line ? ` on line ${line}` : "";
  if (report.log)
    return `Graph break${where}${piece === undefined ? "" : ": the rest runs in a resume function"}`;
  const resume = resumesAfter(report, piece).find((one) =>
    offsets.includes(one.resume?.breakOffset ?? -1),
  )?.resume;
  if (!resume) return undefined;
  return piece === undefined
    ? `Break${where}`
    : `Break${where}: ${handOverWords(resume.crossings)}`;
}

/** `lines` are those that no fold holds. A hand-over has the label of its break, and needs no note. */
function notesOn(lines: TextLine[], labelled: Map<TextLine, unknown>): Map<TextLine, string> {
  const wordsOf = (line: TextLine): string => {
    if (isSuspension(line)) return "the driver suspends with this value";
    // A copy of a variable only prepares what a later line does.
    const isCopy = /^\s*\w+ = \w+$/.test(line.text);
    return line.author === "split" && !isCopy ? groupWords(line.telling) : "";
  };
  const notes = new Map<TextLine, string>();
  // What has been said since the last statement of the user's.
  let said: string[] | "all" = [];
  for (const line of lines) {
    const words = wordsOf(line);
    if (line.sourceLine !== undefined || isSuspension(line)) said = [];
    if (words && said !== "all" && !said.includes(words)) {
      notes.set(line, words);
      said.push(words);
    }
    if (labelled.has(line)) said = "all";
  }
  return notes;
}

function rowsOfFunction(
  report: ExploreReport,
  piece: number | undefined,
  lines: TextLine[],
  isOpen: (key: string) => boolean,
): PythonRow[] {
  const foldOf = new Map<TextLine, PythonFoldRow>();
  foldsOfLines(report, piece, lines).forEach((fold, nth) => {
    const key = `python ${piece} ${nth}`;
    const row: PythonFoldRow = { ...fold, kind: "fold", piece, key, isOpen: isOpen(key) };
    for (const line of fold.held) foldOf.set(line, row);
  });
  const inSight = lines.filter((line) => !foldOf.has(line));
  const breaks = breaksOn(report, piece, inSight);
  const notes = notesOn(inSight, report.log ? new Map() : breaks);
  return lines.flatMap((line): PythonRow[] => {
    const fold = foldOf.get(line);
    const rows: PythonRow[] = fold?.held[0] === line ? [fold] : [];
    if (fold && !fold.isOpen) return rows;
    const offsets = breaks.get(line);
    rows.push({ ...line, kind: "line", piece, hasBreak: Boolean(offsets), note: notes.get(line) });
    const text = offsets && breakWords(report, piece, offsets);
    return offsets && text ? [...rows, { kind: "break", piece, offsets, text }] : rows;
  });
}

function remarksOn({ exact, reason, shownIn }: Decompiled, { functions }: ExploreReport): string[] {
  const owner = functions[shownIn ?? -1]?.function;
  if (owner)
    return [`This only evaluates annotations or type parameters, which \`${owner}\` shows.`];
  return exact ? [] : [`True, but not exact Python, because of ${reason}.`];
}

/** `texts` has an entry for the original, or one for each piece. A string says why there is none. */
export function pythonRows(
  report: ExploreReport,
  side: "original" | "rewritten",
  texts: (Decompiled | string)[],
  isOpen: (key: string) => boolean,
): PythonRow[] {
  const apart = new Set(side === "rewritten" ? report.pieces.map(({ id }) => id) : []);
  return texts.flatMap((decompiled, index): PythonRow[] => {
    const piece = side === "rewritten" ? index : undefined;
    const heading: PythonRow[] = piece === undefined ? [] : [{ kind: "heading", piece }];
    if (typeof decompiled === "string")
      return [...heading, { kind: "remark", text: `It cannot be shown as Python: ${decompiled}` }];
    const lines = textLinesOf(listingOf(report, piece) as Listing, decompiled, apart);
    const caveat = remarksOn(decompiled, report).map((text) => ({ kind: "remark", text }) as const);
    return [...heading, ...caveat, ...rowsOfFunction(report, piece, lines, isOpen)];
  });
}
