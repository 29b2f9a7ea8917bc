// One listing of instructions, linked to the selection and to the breaks.
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { toggleInstruction } from "../../engine/breaks";
import { breaksAt, brokenOffsets } from "../../model/breaks";
import { type Cell, type CodeCell, codeIn, isCode } from "../../model/cells";
import {
  focusOn,
  isCodeFocus,
  lightOf,
  selectionLightOf,
  selectionOf,
  shinesOnCell,
} from "../../model/light";
import { type CodeText, ghostWords, isNoteBelow, type Sheet } from "../../model/sheet";
import type { Outcome } from "../../state/document";
import type { CodeFocus, Focus } from "../../state/view";
import { foldsOf, useOpenedBySelection } from "./folding";
import { Grid, type Rows } from "./Grid";
import { Gutter } from "./Gutter";
import { codeCells, codeSignature, otherCells } from "./RowCells";
import type { Sought } from "./sight";
import { type PartWish, soughtPart, usePartWish } from "./subject";

export const LABELS = {
  original: "Instructions as compiled",
  rewritten: "Instructions after rewriting",
};

function focusOfCell(python: string, cell: Cell | undefined): CodeFocus | undefined {
  if (cell?.kind === "code") return focusOn(python, cell.piece, cell.instruction);
  if (cell?.kind !== "range") return undefined;
  return { python, piece: cell.of.piece, start: cell.range.start, end: cell.range.end };
}

function rowsOf(sheet: Sheet, outcome: Outcome): Rows {
  const { cells, texts, tops, report } = sheet;
  const refusals = new Map(report.points.map(({ offset, reason = "" }) => [offset, reason]));
  return {
    tops,
    focusOf: (row) => focusOfCell(report.python, cells[row]),
    draw(row) {
      const cell = cells[row] as Cell;
      if (!isCode(cell)) return otherCells(sheet, cell);
      return codeCells(sheet, cell, texts[row] as CodeText, refusals.get(cell.instruction.offset));
    },
    signatureOf(row) {
      const cell = cells[row] as Cell;
      if (cell.kind === "gap") return cell.ghost ? ghostWords(cell.ghost) : "";
      if (!isCode(cell)) return undefined;
      const refusal = refusals.get(cell.instruction.offset);
      return codeSignature(sheet, cell, texts[row] as CodeText, refusal);
    },
    act(row) {
      const cell = cells[row];
      if (cell?.kind === "fold") foldsOf(outcome.doc).set([cell.key], !cell.isOpen);
      if (cell?.kind === "code" && sheet.hasDots)
        toggleInstruction(outcome, cell.instruction.offset);
    },
  };
}

/** The classes that do not change with the selection. */
function steadyLook(sheet: Sheet, row: number, broken: Set<number>): string {
  const cell = sheet.cells[row] as Cell;
  if (cell.kind === "fold") return `fold ${cell.reason}`;
  if (cell.kind !== "code") return cell.kind;
  const looks: string[] = [cell.mark];
  if (breaksAt(sheet.report, cell, broken)) looks.push("has-break");
  if (isNoteBelow(sheet.texts[row] as CodeText, sheet)) looks.push("note-below");
  return looks.join(" ");
}

/** Whether the selection is this very instruction, and not only its counterpart. */
function isSelected({ doc, report: { python } }: Outcome, cell: CodeCell): boolean {
  const focus = selectionOf(doc).peek();
  const isElsewhere = isCodeFocus(focus) && (focus.python !== python || focus.piece !== cell.piece);
  return !isElsewhere && shinesOnCell(selectionLightOf(doc).peek(), python, cell);
}

function styleOf({ widths }: Sheet): Record<string, string> {
  return Object.fromEntries(
    Object.entries(widths).map(([name, width]) => [`--${name}-width`, `${width}ch`]),
  );
}

interface Props {
  sheet: Sheet;
  outcome: Outcome;
  side: keyof typeof LABELS;
  /** Listings that share a scroller must not all pull at it. */
  follows: (focus: Focus) => boolean;
  showsNewParts: boolean;
}

export function CodeGrid({ sheet, outcome, side, follows, showsNewParts }: Props): JSX.Element {
  const { cells, report } = sheet;
  const { python } = report;
  const rows = useMemo(() => rowsOf(sheet, outcome), [sheet, outcome]);
  const broken = useMemo(() => brokenOffsets(report), [report]);
  const shining = lightOf(outcome.doc).value;
  const isLit = (row: number): boolean =>
    codeIn(cells[row] as Cell).some((cell) => shinesOnCell(shining, python, cell));
  const holdsSelection = (cell: Cell): boolean =>
    codeIn(cell).some((one) => isSelected(outcome, one));
  useOpenedBySelection(outcome.doc, () =>
    cells.flatMap((cell) => (cell.kind === "fold" && holdsSelection(cell) ? cell.key : [])),
  );
  const wish = usePartWish(outcome);
  const seek = (wanted: PartWish): Sought =>
    soughtPart(
      wanted,
      cells.findIndex((cell) => cell.kind === "heading" && cell.piece === wanted.piece),
      cells.findIndex((cell) => isCode(cell) && cell.origin === wanted.offset),
    );
  return (
    <Grid
      label={LABELS[side]}
      rows={rows}
      lookOf={(row) => steadyLook(sheet, row, broken) + (isLit(row) ? " lit" : "")}
      counterpart={(focus) =>
        follows(focus) ? cells.findIndex((cell) => isCode(cell) && holdsSelection(cell)) : -1
      }
      landmark={wish && showsNewParts ? { wish, seek: () => seek(wish) } : undefined}
      style={styleOf(sheet)}
      overlay={(first, end) => <Gutter sheet={sheet} first={first} end={end} />}
    />
  );
}
