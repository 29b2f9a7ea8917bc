// Original and Rewritten as Python, linked to the selection and the breaks as instructions are.
import type { JSX } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import type { Decompiled, DecompileReport, Piece } from "../../../../wasm/report";
import { toggleInstruction } from "../../engine/breaks";
import type { Outcome } from "../../engine/columns";
import { askAbout, type Side } from "../../engine/core";
import { endOf, focusOn, type Light, light, selectionLight } from "../../model/light";
import { type PythonLineRow, type PythonRow, pythonRows } from "../../model/python";
import { linesOfHeading } from "../../model/sheet";
import { linesFor, linesForProse, topsOf } from "../../model/wrap";
import { messageOf } from "../../state/notices";
import type { CodeFocus, Focus } from "../../state/view";
import { Divider } from "../controls/Divider";
import { isUnfolded } from "../shell/settings";
import { brokenOffsets } from "./CodeGrid";
import { Grid, type Rows } from "./Grid";
import { ListingSection } from "./ListingSection";
import { useRoom } from "./metrics";
import { pythonLine } from "./python-tokens";
import { DotCell, HeadingCell } from "./RowCells";
import { Scroller } from "./Scroller";
import { soughtPart, subject, usePartWish } from "./subject";

const MOST_PIECES = 100;
// In characters. They agree with styles/listing.css.
const MARGINS = 4;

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

function focusOfLine(python: string, row: PythonLineRow, within?: Element): CodeFocus | undefined {
  const offset = within?.closest<HTMLElement>("[data-offset]")?.dataset.offset;
  const pointed = row.instructions.find((one) => String(one.offset) === offset);
  const [first] = row.instructions;
  if (pointed || !first) return pointed && focusOn(python, row.piece, pointed);
  // A line's instructions need not be in one run. Choosing it selects the first.
  const gap = row.instructions.findIndex(
    (one, nth) => endOf(one) !== row.instructions[nth + 1]?.start,
  );
  return {
    python,
    piece: row.piece,
    start: first.start,
    end: endOf(row.instructions[gap] ?? first),
  };
}

function linesOfRow(row: PythonRow, pieces: Piece[], room: number): number {
  if (row.kind === "heading") return linesOfHeading(pieces[row.piece] as Piece, room);
  if (row.kind === "remark") return linesForProse(row.text, room - MARGINS);
  return (
    linesFor(row.text, room - MARGINS) + (row.purpose ? linesFor(row.purpose, room - MARGINS) : 0)
  );
}

function rowsOf(outcome: Outcome, lines: PythonRow[], room: number): Rows {
  const { report } = outcome;
  const splittable = new Set(
    report.points.filter((point) => point.splittable).map(({ offset }) => offset),
  );
  const broken = brokenOffsets(report);
  // As for a break on a source line, the statement's own call is preferred to what follows it.
  const breakFor = ({ instructions, spans }: PythonLineRow): number | undefined =>
    instructions.map(({ offset }) => offset).find((offset) => broken.has(offset)) ??
    spans.flatMap(({ offsets }) => offsets).find((offset) => splittable.has(offset));
  return {
    tops: topsOf(lines.length, (row) => linesOfRow(lines[row] as PythonRow, report.pieces, room)),
    focusOf: (row, within) => {
      const line = lines[row];
      return line?.kind === "line" ? focusOfLine(report.python, line, within) : undefined;
    },
    rowOf: ({ python, piece, start }) =>
      lines.findIndex(
        (line) =>
          line.kind === "line" &&
          python === report.python &&
          line.piece === piece &&
          line.instructions.some((one) => one.start === start),
      ),
    draw(row, look) {
      const line = lines[row] as PythonRow;
      if (line.kind === "heading")
        return <HeadingCell piece={report.pieces[line.piece] as Piece} />;
      if (line.kind === "remark") return <td>{line.text}</td>;
      const canBreak = line.piece === undefined && breakFor(line) !== undefined;
      return (
        <>
          <DotCell refusal={canBreak ? "" : undefined} />
          <td class="code">
            {pythonLine(
              line,
              [...look.matchAll(/at-(\d+)/g)].map(([, offset]) => Number(offset)),
            )}
          </td>
          {line.purpose && <td class="note">{line.purpose}</td>}
        </>
      );
    },
    act(row, focus) {
      const line = lines[row];
      if (line?.kind !== "line" || line.piece !== undefined || report.log) return;
      const pointed = line.instructions.find(
        (one) => one.start === focus?.start && endOf(one) === focus.end,
      );
      const offset = pointed?.offset ?? breakFor(line);
      if (offset !== undefined) toggleInstruction(outcome, offset);
    },
  };
}

function litIn(line: PythonRow | undefined, { shinesOn }: Light, python: string): number[] {
  if (line?.kind !== "line") return [];
  const lit = line.instructions.filter((one) =>
    shinesOn(python, line.piece, one, line.piece === undefined ? one.offset : one.origin),
  );
  return lit.map(({ offset }) => offset);
}

function lookOf(line: PythonRow, lit: number[], broken: Set<number>): string {
  if (line.kind !== "line") return line.kind;
  const hasBreak = line.instructions.some(
    ({ offset, origin, role }) =>
      !role && broken.has(line.piece === undefined ? offset : (origin ?? -1)),
  );
  const isPartlyLit = lit.length > 0 && lit.length < line.instructions.length / 2;
  const looks = [
    "python",
    line.purpose && "added note-below",
    hasBreak && "has-break",
    lit.length && "lit",
  ];
  return [
    ...looks.filter(Boolean),
    ...(isPartlyLit ? lit.map((offset) => `at-${offset}`) : []),
  ].join(" ");
}

function PythonGrid({
  outcome: wanted,
  side,
  room,
}: {
  outcome: Outcome;
  side: Side;
  room: number;
}): JSX.Element {
  const { outcome, texts } = useTexts(wanted, side);
  const { report } = outcome;
  const unfolded = isUnfolded.value;
  const lines = useMemo(() => pythonRows(report, side, texts, unfolded), [report, texts, unfolded]);
  const rows = useMemo(() => rowsOf(outcome, lines, room), [lines, room]);
  const broken = useMemo(() => brokenOffsets(report), [report]);
  const wish = usePartWish(report);
  const shining = light.value;
  const headingOf = (piece: number | undefined): number =>
    lines.findIndex((line) => line.kind === "heading" && line.piece === piece);
  // An instruction whose line is folded away is stood for by its function's heading.
  const counterpartOf = (focus: Focus): number => {
    const lit = lines.findIndex((line) => litIn(line, selectionLight.peek(), report.python).length);
    return lit < 0 && "python" in focus ? headingOf(focus.piece) : lit;
  };
  return (
    <Grid
      label={side === "original" ? "The compiled code as Python" : "The rewritten code as Python"}
      rows={rows}
      lookOf={(row) =>
        lookOf(lines[row] as PythonRow, litIn(lines[row], shining, report.python), broken)
      }
      counterpart={counterpartOf}
      landmark={
        wish && side === "rewritten"
          ? { wish, seek: () => soughtPart(headingOf(wish.piece), wish) }
          : undefined
      }
    />
  );
}

export function PythonColumn({ outcome, side }: { outcome: Outcome; side: Side }): JSX.Element {
  const [room, measure] = useRoom();
  return (
    <Scroller subject={subject.value}>
      <ListingSection side={side} report={outcome.report} measure={measure}>
        <PythonGrid outcome={outcome} side={side} room={room} />
      </ListingSection>
    </Scroller>
  );
}

export function PairedPython({ outcome }: { outcome: Outcome }): JSX.Element {
  return (
    <div class="pair apart">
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
  return (
    <Scroller subject={subject.value}>
      <section class="listing" aria-label="As Python" ref={measure}>
        <h3>
          As Python <span>{side}</span>
        </h3>
        <PythonGrid key={side} outcome={outcome} side={side} room={room} />
      </section>
    </Scroller>
  );
}
