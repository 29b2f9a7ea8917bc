// A box that scrolls rows of code, and tells the grids inside it which part is in sight.
import { type Signal, signal } from "@preact/signals";
import { type ComponentChildren, createContext, type JSX } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { useDocument } from "../shell/document-context";
import { subjectOf } from "./subject";

export interface Viewport {
  /** In pixels. */
  sight: Signal<{ top: number; height: number }>;
  scrollTo(top: number): void;
  /** While a picture is taken, rows that are out of sight are drawn too. */
  drawsAll: Signal<boolean>;
}

const FIRST_SIGHT = { top: 0, height: 800 };
export const ViewportContext = createContext<Viewport>({
  sight: signal(FIRST_SIGHT),
  scrollTo() {},
  drawsAll: signal(false),
});

/** Where a linked box was last sent, so that its own scroll event is not passed back. */
const sentTo = new WeakMap<Element, number>();

function leadOthers(box: HTMLElement): void {
  const isEcho = sentTo.get(box) === box.scrollTop;
  sentTo.delete(box);
  if (isEcho) return;
  for (const other of document.querySelectorAll(".scroller[data-linked]")) {
    if (other.scrollTop === box.scrollTop) continue;
    other.scrollTop = box.scrollTop;
    sentTo.set(other, other.scrollTop);
  }
}

interface Props {
  /** What it shows, by default the chosen function. When that changes, it goes back to the top. */
  subject?: string;
  /** Linked scrollers move together. */
  isLinked?: boolean;
  children: ComponentChildren;
}

export function Scroller(props: Props): JSX.Element {
  const doc = useDocument();
  const { subject = subjectOf(doc).value, isLinked, children } = props;
  const box = useRef<HTMLDivElement>(null);
  const viewport = useMemo(() => {
    const sight = signal(FIRST_SIGHT);
    const look = (): void => {
      if (!box.current) return;
      const { scrollTop: top, clientHeight: height } = box.current;
      if (top !== sight.peek().top || height !== sight.peek().height) sight.value = { top, height };
    };
    const scrollTo = (top: number): void => {
      box.current?.scrollTo({ top });
      look();
    };
    return { sight, look, scrollTo, drawsAll: signal(false) };
  }, []);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(viewport.look);
    observer.observe(box.current as Element);
    return () => observer.disconnect();
  }, []);
  // Not an effect: those of the grids inside run first, and may scroll to a row.
  useMemo(() => box.current?.scrollTo({ top: 0 }), [subject]);
  const onScroll = (): void => {
    if (isLinked && box.current) leadOthers(box.current);
    viewport.look();
  };
  return (
    <div class="scroller" data-linked={isLinked || undefined} ref={box} onScroll={onScroll}>
      <ViewportContext.Provider value={viewport}>{children}</ViewportContext.Provider>
    </div>
  );
}
