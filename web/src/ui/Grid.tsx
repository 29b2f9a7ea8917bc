// Rows that can be hovered, chosen and walked with the keys. A long list draws only what is in sight.
import { Component, type ComponentChildren, type JSX } from "preact";
import { useContext, useEffect, useId, useRef } from "preact/hooks";
import { selection } from "../model/light";
import { adjust, hover } from "../state/store";
import type { CodeFocus } from "../state/view";
import { SightContext } from "./Scroller";

const MOST_DRAWN_WHOLE = 250;
const SPARE_ROWS = 12;

interface Props<Item> {
  label: string;
  items: Item[];
  focusOf: (item: Item) => CodeFocus | undefined;
  classOf: (item: Item) => string;
  /** It must depend on the item and its class alone. */
  cells: (item: Item, index: number) => ComponentChildren;
  /** On Enter, a double click, or a click on a cell marked data-acts. */
  onAct?: (item: Item) => void;
  /** The row to bring into sight when something is chosen elsewhere. */
  sought?: (item: Item) => boolean;
  /** Room for the overlay, in pixels. */
  indent?: number;
  overlay?: (first: number, end: number, rowHeight: number) => ComponentChildren;
}

interface RowProps<Item> extends Pick<Props<Item>, "cells"> {
  item: Item;
  index: number;
  id: string;
  kind: string;
  isChosen: boolean;
}

class Row<Item> extends Component<RowProps<Item>> {
  override shouldComponentUpdate({ item, kind, isChosen }: RowProps<Item>): boolean {
    return item !== this.props.item || kind !== this.props.kind || isChosen !== this.props.isChosen;
  }

  render({ item, index, id, kind, isChosen, cells }: RowProps<Item>): JSX.Element {
    return (
      <tr id={id} class={kind} aria-rowindex={index + 1} aria-selected={isChosen}>
        {cells(item, index)}
      </tr>
    );
  }
}

const isSame = (a: CodeFocus | undefined, b: CodeFocus): boolean =>
  a?.start === b.start && a.end === b.end && a.piece === b.piece && a.python === b.python;

function reveal(grid: HTMLElement | null, index: number, rowHeight: number): void {
  const box = grid?.closest(".scroller");
  if (!grid || !box || index < 0) return;
  const { top: boxTop, bottom } = box.getBoundingClientRect();
  const top = grid.getBoundingClientRect().top - boxTop + index * rowHeight;
  // The foot of the box may lie beyond the edge of the results.
  const edge = box.closest(".results")?.getBoundingClientRect().bottom ?? bottom;
  const height = edge - boxTop > 6 * rowHeight ? Math.min(edge, bottom) - boxTop : box.clientHeight;
  if (top < 2 * rowHeight || top > height - 2 * rowHeight) box.scrollTop += top - height / 2;
}

export function Grid<Item>({
  label,
  items,
  focusOf,
  classOf,
  cells,
  onAct,
  sought,
  indent = 0,
  overlay,
}: Props<Item>): JSX.Element {
  const id = useId();
  const grid = useRef<HTMLTableElement>(null);
  const { top, height, rowHeight } = useContext(SightContext).value;
  const isLong = items.length > MOST_DRAWN_WHOLE;
  const first = isLong
    ? Math.max(0, Math.min(Math.floor(top / rowHeight), items.length) - SPARE_ROWS)
    : 0;
  const end = isLong
    ? Math.min(items.length, Math.ceil((top + height) / rowHeight) + SPARE_ROWS)
    : items.length;
  const focus = selection.value;
  const chosen =
    focus && "python" in focus ? items.findIndex((item) => isSame(focusOf(item), focus)) : -1;
  useEffect(
    () =>
      reveal(
        grid.current,
        chosen < 0 && focus && sought ? items.findIndex(sought) : chosen,
        rowHeight,
      ),
    [focus],
  );

  const itemAt = ({ target }: Event): Item | undefined =>
    items[Number((target as Element).closest("tr")?.ariaRowIndex) - 1];
  const onClick = (event: MouseEvent): void => {
    const item = itemAt(event);
    if (item && focusOf(item)) adjust({ selection: focusOf(item) });
    if (item && ((event.target as Element).closest("[data-acts]") || event.detail === 2))
      onAct?.(item);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const move = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: 15,
      PageUp: -15,
      End: items.length,
      Home: -items.length,
    }[event.key];
    const item = items[chosen];
    if (event.target !== grid.current) return;
    if (move) {
      const reach = chosen + move;
      const onward = items.filter(
        (one, index) => focusOf(one) && (move > 0 ? index > chosen : index < chosen),
      );
      const within = items
        .slice(Math.max(0, Math.min(chosen + 1, reach)), Math.max(chosen, reach + 1))
        .filter((one) => focusOf(one) && one !== item);
      const next = move > 0 ? (within.at(-1) ?? onward[0]) : (within[0] ?? onward.at(-1));
      hover.value = undefined;
      if (next) adjust({ selection: focusOf(next) });
    } else if (item && ["Enter", " ", "F9"].includes(event.key)) onAct?.(item);
    else if (event.key === "Escape") adjust({ selection: undefined });
    else return;
    event.preventDefault();
  };
  const onPointer = (event: PointerEvent): void => {
    const item =
      event.type === "pointerleave" || event.pointerType === "touch" ? undefined : itemAt(event);
    const next = item && focusOf(item);
    const now = hover.peek();
    if (!next || !now || !("python" in now) || !isSame(now, next)) hover.value = next;
  };

  return (
    <div class="grid" style={{ "--indent": `${indent}px` }}>
      {overlay?.(first, end, rowHeight)}
      <table
        // biome-ignore lint/a11y/noNoninteractiveElementToInteractiveRole: ARIA allows a table to be a grid
        role="grid"
        ref={grid}
        tabIndex={0}
        aria-label={label}
        aria-rowcount={items.length}
        aria-activedescendant={chosen >= first && chosen < end ? `${id}-${chosen}` : undefined}
        style={{ paddingTop: `${first}lh`, height: `${items.length}lh` }}
        onClick={onClick}
        onKeyDown={onKeyDown}
        onPointerMove={onPointer}
        onPointerLeave={onPointer}
      >
        <tbody>
          {items.slice(first, end).map((item, nth) => (
            <Row
              key={first + nth}
              item={item}
              index={first + nth}
              id={`${id}-${first + nth}`}
              kind={classOf(item)}
              isChosen={first + nth === chosen}
              cells={cells}
            />
          ))}
        </tbody>
      </table>
    </div>
  );
}
