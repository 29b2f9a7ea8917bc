// Original and Rewritten as Python, linked to the selection and the breaks as instructions are.
import type { JSX } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import type { Decompiled, DecompileReport, Instruction } from "../../../../wasm/report";
import { askAbout, type Side } from "../../engine/core";
import { isCodeFocus, type Light, lightOf, selectionLightOf, selectionOf } from "../../model/light";
import { type PythonRow, pythonRows } from "../../model/python";
import type { Outcome } from "../../state/document";
import { messageOf } from "../../state/notices";
import { useChecked } from "../compiler/useChecked";
import { Divider } from "../controls/Divider";
import { foldsOf, useOpenedBySelection } from "./folding";
import { Grid } from "./Grid";
import { ListingSection } from "./ListingSection";
import { useRoom } from "./metrics";
import { gridRowsOf, isNoteAbove, type Widths, widthsOf } from "./python-rows";
import { Scroller } from "./Scroller";
import { type PartWish, soughtPart, usePartWish } from "./subject";
import "../../styles/python.css";

const MOST_PIECES = 100;

interface Texts {
  outcome: Outcome;
  texts: (Decompiled | string)[];
}

/** Until an outcome's text has come, the last one's stands, so that typing does not flicker. */
function useTexts(outcome: Outcome, side: Side): Texts {
  const [shown, setShown] = useState<Texts>({ outcome, texts: [] });
  useEffect(() => {
    const { original, pieces } = outcome.report;
    const listings = side === "original" ? [original ?? []].flat() : pieces.slice(0, MOST_PIECES);
    let isWanted = true;
    const asking = listings.map(({ id }) =>
      askAbout<DecompileReport>(outcome, side, "decompile", { function: `@${id}` }).then(
        ({ report }) => report.functions[0] ?? "",
        messageOf,
      ),
    );
    Promise.all(asking).then((texts) => isWanted && setShown({ outcome, texts }));
    return () => {
      isWanted = false;
    };
  }, [outcome, side]);
  return shown;
}

/** The instructions that a row shows or hides. */
function instructionsOf(row: PythonRow): Instruction[] {
  if (row.kind === "line") return row.instructions;
  return row.kind === "fold" && !row.isOpen ? row.held.flatMap((line) => line.instructions) : [];
}

function litIn(row: PythonRow, { shinesOn }: Light, python: string): number[] {
  const piece = "piece" in row ? row.piece : undefined;
  const lit = instructionsOf(row).filter((one) =>
    shinesOn(python, piece, one, piece === undefined ? one.offset : one.origin),
  );
  return lit.map(({ offset }) => offset);
}

function lookOf(row: PythonRow, lit: number[], widths: Widths): string {
  const light = lit.length ? " lit" : "";
  if (row.kind === "fold") return `fold ${row.reason}${light}`;
  if (row.kind !== "line") return row.kind;
  const looks = [`python by-${row.author}${light}`];
  if (row.hasBreak) looks.push("has-break");
  if (isNoteAbove(row, widths)) looks.push("note-above");
  if (lit.length < row.instructions.length / 2) looks.push(...lit.map((offset) => `at-${offset}`));
  return looks.join(" ");
}

function soughtRows(all: PythonRow[], wish: PartWish): ReturnType<typeof soughtPart> {
  const heading = all.findIndex((row) => row.kind === "heading" && row.piece === wish.piece);
  const label = all.findIndex((row) => row.kind === "break" && row.offsets.includes(wish.offset));
  return soughtPart(wish, heading, label - 1);
}

interface Props extends Texts {
  side: Side;
  room: number;
}

function PythonGrid({ outcome, texts, side, room }: Props): JSX.Element {
  const { doc, report } = outcome;
  const isOpen = foldsOf(doc).isOpen.value;
  const all = useMemo(() => pythonRows(report, side, texts, isOpen), [report, texts, isOpen]);
  const widths = useMemo(() => widthsOf(all, room), [all, room]);
  const rows = useMemo(() => gridRowsOf(outcome, all, widths), [widths]);
  const wish = usePartWish(outcome);
  const shining = lightOf(doc).value;
  const holdsSelection = (row: PythonRow): boolean =>
    litIn(row, selectionLightOf(doc).peek(), report.python).length > 0;
  useOpenedBySelection(doc, () => {
    const focus = selectionOf(doc).peek();
    const isHere = (row: { piece?: number }): boolean =>
      isCodeFocus(focus) && focus.python === report.python && focus.piece === row.piece;
    return all.flatMap((row) =>
      row.kind === "fold" && isHere(row) && holdsSelection(row) ? row.key : [],
    );
  });
  const counterpart = (): number => {
    const line = all.findIndex((row) => row.kind === "line" && holdsSelection(row));
    return line < 0 ? all.findIndex(holdsSelection) : line;
  };
  return (
    <Grid
      label={side === "original" ? "The compiled code as Python" : "The rewritten code as Python"}
      rows={rows}
      lookOf={(index) => {
        const row = all[index] as PythonRow;
        return lookOf(row, litIn(row, shining, report.python), widths);
      }}
      counterpart={counterpart}
      landmark={wish && { wish, seek: () => soughtRows(all, wish) }}
      style={{ "--number-width": `${widths.number}ch` }}
      look="as-python"
    />
  );
}

export function PythonColumn({ outcome, side }: { outcome: Outcome; side: Side }): JSX.Element {
  const [room, measure] = useRoom();
  const shown = useTexts(outcome, side);
  const { texts, assurance } = useChecked(shown.outcome, side, shown.texts);
  return (
    <Scroller>
      <ListingSection side={side} outcome={outcome} measure={measure} assurance={assurance}>
        <PythonGrid outcome={shown.outcome} texts={texts} side={side} room={room} />
      </ListingSection>
    </Scroller>
  );
}

export function PairedPython({ outcome }: { outcome: Outcome }): JSX.Element {
  return (
    <div class="pair apart of-python">
      <PythonColumn outcome={outcome} side="original" />
      <Divider name="original" axis="x" label="Width of the left listing" />
      <PythonColumn outcome={outcome} side="rewritten" />
    </div>
  );
}

/** For code that has no source: its Python, beside the tables. */
export function PythonAside({ outcome }: { outcome: Outcome }): JSX.Element {
  const [room, measure] = useRoom();
  const side = outcome.report.log && outcome.report.pieces.length ? "rewritten" : "original";
  const shown = useTexts(outcome, side);
  const { texts } = useChecked(shown.outcome, side, shown.texts);
  return (
    <Scroller>
      <section class="listing" aria-label="As Python" ref={measure}>
        <div class="listing-head">
          <h3>
            As Python <span>{side}</span>
          </h3>
        </div>
        <PythonGrid outcome={shown.outcome} texts={texts} side={side} room={room} />
      </section>
    </Scroller>
  );
}
