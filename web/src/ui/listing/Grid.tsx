// Rows that can be hovered, chosen and walked with the keys. A long list draws only what is in sight.
import { Component, type ComponentChildren, type JSX } from "preact";
import { useId, useMemo, useRef } from "preact/hooks";
import { isCodeFocus, isSameFocus, lineToShowOf, selectionOf } from "../../model/light";
import { runsOf } from "../../model/search";
import { page } from "../../page";
import type { Document } from "../../state/document";
import type { CodeFocus, Focus } from "../../state/view";
import { useDocument } from "../shell/document-context";
import { type Sought, useDrawnRows, useReveal } from "./sight";

/** What a grid needs to know of its rows. */
export interface Rows {
  /** The line on which each row starts and, last, the number of lines in all. */
  tops: number[];
  /** What choosing the row selects. `within` is the element that was pointed at. */
  focusOf(row: number, within?: Element): Focus | undefined;
  /** The row that shows a selection, where it need not be that row's own focus. */
  rowOf?(focus: CodeFocus): number;
  /** It must depend on the row and its look alone. */
  draw(row: number, look: string): ComponentChildren;
  /** Where new rows have the same signature and look as the last, the row is not drawn again. */
  signatureOf?(row: number): string | undefined;
  /** On Enter, a double click, or a click on something marked data-acts. */
  act?(row: number, focus: Focus | undefined): void;
}

interface Props {
  label: string;
  rows: Rows;
  /** The row's classes. */
  lookOf: (row: number) => string;
  /** The row to bring into sight when something is chosen elsewhere. */
  counterpart?: (focus: Focus) => number;
  /** A row to bring into sight for another reason, once for each new `wish`. */
  landmark?: { wish: unknown; seek: () => Sought | undefined };
  /** The classes of the whole grid. */
  look?: string;
  style?: Record<string, string>;
  overlay?: (first: number, end: number) => ComponentChildren;
}

interface RowProps {
  rows: Rows;
  row: number;
  id: string;
  look: string;
  isChosen: boolean;
}

const linesOf = ({ rows: { tops }, row }: RowProps): number =>
  (tops[row + 1] ?? 0) - (tops[row] ?? 0);

class Row extends Component<RowProps> {
  #signature: string | undefined;

  override shouldComponentUpdate(next: RowProps): boolean {
    const last = this.props;
    if (next.look !== last.look || next.isChosen !== last.isChosen) return true;
    if (next.rows === last.rows) return false;
    if (this.#signature === undefined || linesOf(next) !== linesOf(last)) return true;
    return next.rows.signatureOf?.(next.row) !== this.#signature;
  }

  render(props: RowProps): JSX.Element {
    const { rows, row, id, look, isChosen } = props;
    const lines = linesOf(props);
    const style = lines > 1 ? { height: `${lines}lh` } : undefined;
    this.#signature = rows.signatureOf?.(row);
    return (
      <tr id={id} class={look} style={style} aria-rowindex={row + 1} aria-selected={isChosen}>
        {rows.draw(row, look)}
      </tr>
    );
  }
}

// The browser paints again only the groups of rows in which something has changed.
const ROWS_IN_A_GROUP = 16;
const groupOf = (row: number): number => Math.floor(row / ROWS_IN_A_GROUP);

const countOf = (rows: Rows): number => rows.tops.length - 1;

/** Two rows can have one focus. Then it is the one that was last walked to or clicked. */
function chosenRow(rows: Rows, focus: Focus | undefined, lastTouched: number): number {
  if (!focus) return -1;
  if (isSameFocus(rows.focusOf(lastTouched), focus)) return lastTouched;
  if (rows.rowOf) return isCodeFocus(focus) ? rows.rowOf(focus) : -1;
  for (let row = 0; row < countOf(rows); row++)
    if (isSameFocus(rows.focusOf(row), focus)) return row;
  return -1;
}

const MOVES: Record<string, number> = {
  ArrowDown: 1,
  ArrowUp: -1,
  PageDown: 15,
  PageUp: -15,
  End: Number.POSITIVE_INFINITY,
  Home: Number.NEGATIVE_INFINITY,
};

/** Passes over that many rows that can be chosen, or as many as there are. */
function walk(rows: Rows, from: number, move: number): number {
  const direction = Math.sign(move);
  let reached = from;
  let left = Math.abs(move);
  for (let row = from + direction; row >= 0 && row < countOf(rows) && left; row += direction) {
    if (!rows.focusOf(row)) continue;
    reached = row;
    left--;
  }
  return reached;
}

const rowAt = (target: Element): number =>
  Number(target.closest("tr")?.getAttribute("aria-rowindex") ?? 0) - 1;

type Choose = (row: number, within?: Element) => void;

function handlersFor(
  { hover, view, adjust }: Document,
  rows: Rows,
  chosen: number,
  choose: Choose,
) {
  const onPointer = (event: PointerEvent): void => {
    const target = event.target as Element;
    const isOver = event.type !== "pointerleave" && event.pointerType !== "touch";
    const next = isOver ? rows.focusOf(rowAt(target), target) : undefined;
    if (!next || !isSameFocus(hover.peek(), next)) hover.value = next;
  };
  const onClick = (event: MouseEvent): void => {
    const target = event.target as Element;
    const row = rowAt(target);
    const isControl = target.closest("[data-acts]") !== null;
    choose(row, target);
    if (isControl || event.detail === 2) rows.act?.(row, rows.focusOf(row, target));
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const { key, target, currentTarget, ctrlKey, metaKey, altKey } = event;
    if (target !== currentTarget || ctrlKey || metaKey || altKey) return;
    const move = MOVES[key];
    if (move) {
      hover.value = undefined;
      choose(chosen < 0 && move < 0 ? walk(rows, -1, 1) : walk(rows, chosen, move));
    } else if (chosen >= 0 && ["Enter", " ", "F9"].includes(key))
      rows.act?.(chosen, view.peek().selection);
    else if (key === "Escape") adjust({ selection: undefined });
    else return;
    event.preventDefault();
  };
  return { onClick, onKeyDown, onPointerMove: onPointer, onPointerLeave: onPointer };
}

export function Grid(props: Props): JSX.Element {
  const { label, rows, lookOf, counterpart, landmark, look = "", style, overlay } = props;
  const { tops } = rows;
  const id = useId();
  const box = useRef<HTMLDivElement>(null);
  const lastTouched = useRef(-1);
  const doc = useDocument();
  const focus = selectionOf(doc).value;
  const chosen = useMemo(() => chosenRow(rows, focus, lastTouched.current), [rows, focus]);
  const { first, end } = useDrawnRows(box, tops);
  useReveal(box, tops, landmark?.wish, () => landmark?.seek());
  // A version that is loaded later shifts the rows that are lined up with it.
  const versions = doc.columns.value.filter(({ outcome }) => outcome.peek()).length;
  const wish = useMemo(() => focus && { focus }, [focus, versions]);
  useReveal(box, tops, wish, () => {
    if (chosen >= 0) return { row: chosen, isChosen: isCodeFocus(focus) };
    return focus && counterpart && { row: counterpart(focus) };
  });
  const choose = (row: number, within?: Element): void => {
    const next = rows.focusOf(row, within);
    lastTouched.current = row;
    if (!next) return;
    // The inspector shows one instruction, so a choice in one program ends that in the other.
    for (const other of page.documents.peek())
      if (other !== doc && other.view.peek().selection) other.adjust({ selection: undefined });
    doc.adjust({ selection: next });
    if ("span" in next) lineToShowOf(doc).value = { line: next.span[0] };
  };
  const drawn = Array.from({ length: end - first }, (_, nth) => first + nth);
  const groups = runsOf(drawn, (last, row) => groupOf(last) === groupOf(row));
  return (
    <div class={`grid ${look}`} ref={box} style={style}>
      {overlay?.(first, end)}
      <table
        // biome-ignore lint/a11y/noNoninteractiveElementToInteractiveRole: ARIA allows a table to be a grid
        role="grid"
        tabIndex={0}
        aria-label={label}
        aria-rowcount={countOf(rows)}
        aria-activedescendant={chosen >= first && chosen < end ? `${id}-${chosen}` : undefined}
        style={{ paddingTop: `${tops[first]}lh`, height: `${tops.at(-1)}lh` }}
        {...handlersFor(doc, rows, chosen, choose)}
      >
        {groups.map((group) => (
          <tbody key={groupOf(group[0] as number)}>
            {group.map((row) => (
              <Row
                key={row}
                rows={rows}
                row={row}
                id={`${id}-${row}`}
                look={lookOf(row)}
                isChosen={row === chosen}
              />
            ))}
          </tbody>
        ))}
      </table>
    </div>
  );
}
