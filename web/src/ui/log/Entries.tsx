// The lists of a run's overview: entries that can be chosen, of which a long list draws only some.
import type { ComponentChildren, JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";

const AT_ONCE = 100;

/** Scrolls the list alone, as the page of a phone must stay where it is. */
function bringIntoSight(entry: HTMLElement): void {
  const list = entry.closest(".lists");
  if (!list) return;
  const [inner, outer] = [entry.getBoundingClientRect(), list.getBoundingClientRect()];
  if (inner.top < outer.top || inner.bottom > outer.bottom)
    list.scrollTop += inner.top - outer.top - (outer.height - inner.height) / 2;
}

interface EntryProps {
  isChosen: boolean;
  onChoose: () => void;
  look?: string;
  /** Whether the list scrolls to it when it is chosen elsewhere. */
  isFollowed?: boolean;
  children: ComponentChildren;
}

export function Entry(props: EntryProps): JSX.Element {
  const { isChosen, onChoose, look, isFollowed, children } = props;
  const button = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    if (isChosen && isFollowed && button.current) bringIntoSight(button.current);
  }, [isChosen]);
  return (
    <li class={look}>
      <button type="button" ref={button} aria-current={isChosen} onClick={onChoose}>
        {children}
      </button>
    </li>
  );
}

interface ListProps<Item> {
  items: Item[];
  /** The index of one that must be drawn. */
  chosen?: number;
  /** How many are drawn at first. */
  most?: number;
  children: (item: Item, index: number) => JSX.Element;
}

export function Entries<Item>(props: ListProps<Item>): JSX.Element {
  const { items, chosen = -1, most = AT_ONCE, children } = props;
  const [added, setAdded] = useState(0);
  // It would be odd to hide a single entry behind a button.
  const wanted = Math.max(most + added, chosen + 1);
  const shown = items.length === wanted + 1 ? items.length : wanted;
  return (
    <ul class="entries">
      {items.slice(0, shown).map(children)}
      {items.length > shown && (
        <li class="more">
          <button type="button" class="link" onClick={() => setAdded(shown - most + AT_ONCE)}>
            {(items.length - shown).toLocaleString("en")} more
          </button>
        </li>
      )}
    </ul>
  );
}
