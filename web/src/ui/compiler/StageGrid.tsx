// The rows of one stage, linked to the selection like any listing.
import type { ComponentChildren, JSX } from "preact";
import { useMemo } from "preact/hooks";
import { topsOf } from "../../model/wrap";
import type { Outcome } from "../../state/document";
import type { Focus } from "../../state/view";
import { Grid, type Rows } from "../listing/Grid";
import { useRoom } from "../listing/metrics";
import { Scroller } from "../listing/Scroller";
import { type Pointing, pointingNow, pointingOfSelection } from "./pointing";

/** How one kind of row is shown. `room` is in characters. */
export interface Drawing<Row> {
  label: string;
  draw(row: Row, room: number): ComponentChildren;
  /** One line, if it is absent. */
  linesOf?(row: Row, room: number): number;
  lookOf(row: Row): string;
  focusOf(row: Row, within?: Element): Focus | undefined;
  /** The indices of the rows to light. */
  litBy(rows: Row[], pointing: Pointing): number[];
  /** The row at which the chosen function starts. */
  isStart?(row: Row): boolean;
  /** Rows that two versions have in common have the same keys. */
  keysOf(rows: Row[]): string[];
}

export const indicesOf = <Row,>(rows: Row[], passes: (row: Row) => boolean): number[] =>
  rows.flatMap((row, index) => (passes(row) ? index : []));

interface Props<Row> {
  outcome: Outcome;
  drawing: Drawing<Row>;
  rows: Row[];
  /** The same stage in the version that this one is compared with. */
  neighbour: { python: string; rows: Row[] } | undefined;
}

function unlikeRows<Row>({ drawing, rows, neighbour }: Props<Row>): Set<number> {
  if (!neighbour?.rows.length) return new Set();
  const theirs = new Set(drawing.keysOf(neighbour.rows));
  return new Set(indicesOf(drawing.keysOf(rows), (key) => !theirs.has(key)));
}

function Rowed<Row>(props: Props<Row>): JSX.Element {
  const { outcome, drawing, rows, neighbour } = props;
  const [room, measure] = useRoom();
  const unlike = useMemo(() => unlikeRows(props), [drawing, rows, neighbour?.rows]);
  const grid = useMemo((): Rows => {
    const ownRoom = room - (neighbour ? 4 : 2);
    return {
      tops: topsOf(rows.length, (row) => drawing.linesOf?.(rows[row] as Row, ownRoom) ?? 1),
      focusOf: (row, within) => rows[row] && drawing.focusOf(rows[row], within),
      draw: (row) => (
        <>
          {neighbour && (
            <td
              class="sign"
              data-sign={unlike.has(row) ? "≠" : ""}
              title={unlike.has(row) ? `not so in Python ${neighbour.python}` : undefined}
            />
          )}
          {drawing.draw(rows[row] as Row, ownRoom)}
        </>
      ),
    };
  }, [drawing, rows, room, unlike]);
  const lit = new Set(drawing.litBy(rows, pointingNow(outcome)));
  const lookOf = (row: number): string =>
    [drawing.lookOf(rows[row] as Row), unlike.has(row) && "unlike", lit.has(row) && "lit"]
      .filter(Boolean)
      .join(" ");
  const wish = `${drawing.label} ${outcome.key.document} ${outcome.report.function}`;
  const seek = () => ({ row: rows.findIndex((row) => drawing.isStart?.(row)), isFirst: true });
  return (
    <div ref={measure}>
      <Grid
        label={drawing.label}
        rows={grid}
        lookOf={lookOf}
        counterpart={() => drawing.litBy(rows, pointingOfSelection(outcome))[0] ?? -1}
        landmark={{ wish, seek }}
      />
    </div>
  );
}

export function StageGrid<Row>(props: Props<Row>): JSX.Element {
  const { key, report } = props.outcome;
  return (
    <Scroller subject={`${key.document} ${report.function}`}>
      <Rowed {...props} />
    </Scroller>
  );
}
