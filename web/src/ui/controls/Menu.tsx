// A button that opens a list. Its contents are made afresh each time that it opens. A button or
// link inside closes it, unless that is marked data-stays.
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

const MARGIN = 6;

/** Below its button or, if there is more room there, above it; and within the window. */
function place(list: HTMLElement, button: HTMLElement): void {
  const { top, bottom, right } = button.getBoundingClientRect();
  const isBelow = innerHeight - bottom >= top;
  const left = Math.min(right, innerWidth - MARGIN) - list.offsetWidth;
  Object.assign(list.style, {
    left: `${Math.max(MARGIN, left)}px`,
    top: isBelow ? `${bottom + MARGIN}px` : "auto",
    bottom: isBelow ? "auto" : `${innerHeight - top + MARGIN}px`,
    maxHeight: `${(isBelow ? innerHeight - bottom : top) - 2 * MARGIN}px`,
  });
}

/** Returns what stops the listening. */
function closeWhenDone(list: HTMLElement, button: HTMLElement, close: () => void): () => void {
  const listening = new AbortController();
  const { signal } = listening;
  const onOutside = ({ target }: Event): void => {
    if (!list.contains(target as Node) && !button.contains(target as Node)) close();
  };
  const finish = (): void => {
    if (list.contains(document.activeElement)) button.focus();
    close();
  };
  const onChoice = ({ target }: Event): void => {
    if ((target as Element).closest(":is(button, a):not([data-stays])")) finish();
  };
  addEventListener("pointerdown", onOutside, { signal });
  addEventListener("focusin", onOutside, { signal });
  addEventListener("keydown", ({ key }) => key === "Escape" && finish(), { signal });
  list.addEventListener("click", onChoice, { signal });
  // What it lists may arrive after it has opened.
  const observer = new ResizeObserver(() => place(list, button));
  observer.observe(list);
  return () => {
    listening.abort();
    observer.disconnect();
  };
}

interface Props {
  label: string;
  children: () => ComponentChildren;
}

export function Menu({ label, children }: Props): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  const button = useRef<HTMLButtonElement>(null);
  const list = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (list.current && button.current)
      return closeWhenDone(list.current, button.current, () => setOpen(false));
  }, [isOpen]);
  return (
    <>
      <button
        type="button"
        class="opens"
        ref={button}
        aria-expanded={isOpen}
        onClick={() => setOpen(!isOpen)}
      >
        {label}
      </button>
      {isOpen && (
        <div class="menu" ref={list}>
          {children()}
        </div>
      )}
    </>
  );
}
