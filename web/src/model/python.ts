// Decompiled code as rows: one for each line, with the instructions that it stands for.
import type {
  Decompiled,
  ExploreReport,
  Instruction,
  Listing,
  PythonSpan,
} from "../../../wasm/report";
import { isBookkeeping } from "./generated";
import { between } from "./light";

export interface PythonLineRow {
  kind: "line";
  piece: number | undefined;
  text: string;
  /** Where it starts in its function's text. */
  from: number;
  decompiled: Decompiled;
  spans: PythonSpan[];
  instructions: Instruction[];
  /** What it is for, if all of it was generated. */
  purpose: string | undefined;
}

export type PythonRow =
  PythonLineRow | { kind: "heading"; piece: number } | { kind: "remark"; text: string };

const instructionsAt = (listing: Listing, offsets: number[]): Instruction[] =>
  offsets.flatMap((offset) => between(listing, offset, offset + 1));

function purposeOf(instructions: Instruction[]): string | undefined {
  const main =
    instructions.find(({ role }) => role === "call-resume") ??
    instructions.findLast(({ purpose }) => purpose);
  return instructions.every(({ role }) => role) ? main?.purpose : undefined;
}

function linesOf(
  listing: Listing,
  decompiled: Decompiled,
  piece: number | undefined,
  apart: Set<number>,
): PythonLineRow[] {
  const texts = decompiled.text.split("\n");
  const rows: PythonLineRow[] = [];
  let from = 0;
  let hiddenIndent: number | undefined;
  for (const [index, { offsets, spans, nested = -1 }] of decompiled.lines.entries()) {
    const text = texts[index] ?? "";
    const indent = text.length - text.trimStart().length;
    const last = rows.at(-1);
    // A resume function's body stands under its own heading.
    if (hiddenIndent === undefined && apart.has(nested) && last) {
      hiddenIndent = indent;
      last.text += " ...";
    } else if (hiddenIndent !== undefined && indent < hiddenIndent) hiddenIndent = undefined;
    if (hiddenIndent === undefined) {
      const instructions = instructionsAt(listing, offsets);
      const purpose = index ? purposeOf(instructions) : undefined;
      rows.push({ kind: "line", piece, text, from, decompiled, spans, instructions, purpose });
    }
    from += text.length + 1;
  }
  return rows;
}

function withoutBookkeeping(lines: PythonLineRow[]): PythonRow[] {
  const isKept = (line: PythonLineRow, index: number): boolean =>
    !index || !line.purpose || line.text.endsWith(":") || !isBookkeeping(line.instructions);
  const kept = lines.filter(isKept);
  const count = lines.length - kept.length;
  return count
    ? [
        ...kept,
        { kind: "remark", text: `Lines of TorchDynamo's bookkeeping that Unfold shows: ${count}.` },
      ]
    : kept;
}

/** `texts` has an entry for the original, or one for each piece. A string says why there is none. */
export function pythonRows(
  report: ExploreReport,
  side: "original" | "rewritten",
  texts: (Decompiled | string)[],
  isUnfolded: boolean,
): PythonRow[] {
  const apart = new Set(side === "rewritten" ? report.pieces.map(({ id }) => id) : []);
  return texts.flatMap((decompiled, index): PythonRow[] => {
    const piece = side === "rewritten" ? index : undefined;
    const listing = piece === undefined ? report.original : report.pieces[piece];
    const heading: PythonRow[] = piece === undefined ? [] : [{ kind: "heading", piece }];
    if (typeof decompiled === "string" || !listing)
      return [...heading, { kind: "remark", text: `It cannot be shown as Python: ${decompiled}` }];
    const lines = linesOf(listing, decompiled, piece, apart);
    const caveat: PythonRow[] = decompiled.exact
      ? []
      : [{ kind: "remark", text: `True, but not exact Python, because of ${decompiled.reason}.` }];
    return [...heading, ...caveat, ...(isUnfolded ? lines : withoutBookkeeping(lines))];
  });
}
