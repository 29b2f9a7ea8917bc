// A box that scrolls rows of one height, and tells those inside it which are in sight.
import { type Signal, signal, useSignal } from "@preact/signals";
import { type ComponentChildren, createContext, type JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

export interface Sight {
  top: number;
  height: number;
  rowHeight: number;
}

const FIRST_SIGHT: Sight = { top: 0, height: 800, rowHeight: 21 };
export const SightContext = createContext<Signal<Sight>>(signal(FIRST_SIGHT));

/** Scrollers with the same `link` move together. */
export function Scroller({
  kind,
  link,
  children,
}: {
  kind: string;
  link?: string;
  children: ComponentChildren;
}): JSX.Element {
  const box = useRef<HTMLDivElement>(null);
  const sight = useSignal(FIRST_SIGHT);
  const look = (): void => {
    const { current } = box;
    if (current)
      sight.value = {
        top: current.scrollTop,
        height: current.clientHeight,
        rowHeight: Number.parseFloat(getComputedStyle(current).lineHeight),
      };
  };
  const scrolled = (): void => {
    const top = box.current?.scrollTop ?? 0;
    const isEcho = box.current?.dataset.told === String(top);
    delete box.current?.dataset.told;
    for (const other of link && !isEcho
      ? document.querySelectorAll<HTMLElement>(`[data-link="${link}"]`)
      : []) {
      if (other.scrollTop === top) continue;
      other.scrollTop = top;
      other.dataset.told = String(other.scrollTop);
    }
    look();
  };
  useLayoutEffect(() => {
    const observer = new ResizeObserver(look);
    observer.observe(box.current as Element);
    return () => observer.disconnect();
  }, []);
  return (
    <div class={`scroller ${kind}`} data-link={link} ref={box} onScroll={scrolled}>
      <SightContext.Provider value={sight}>{children}</SightContext.Provider>
    </div>
  );
}
