// Sizes on the screen, in the units that listings are laid out in.
import { type ReadonlySignal, signal } from "@preact/signals";
import { useCallback, useRef, useState } from "preact/hooks";

/** In pixels. Every listing has the same type, which changes with the type size. */
export const characterWidth = signal(7.2);
export const lineHeight = signal(19);

const ruler = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;

function measureType(listing: Element): void {
  const style = getComputedStyle(listing);
  ruler.font = `${style.fontSize} ${style.fontFamily}`;
  characterWidth.value = ruler.measureText("0".repeat(100)).width / 100;
  lineHeight.value = Number.parseFloat(style.lineHeight);
}

/** A ref. The first `measure` that it is given is called at once, and whenever the size changes. */
function useSize(measure: (element: HTMLElement) => void): (element: HTMLElement | null) => void {
  const observer = useRef<ResizeObserver>(null);
  return useCallback((element: HTMLElement | null): void => {
    observer.current?.disconnect();
    if (!element) return;
    const look = (): void => {
      if (element.isConnected) measure(element);
    };
    observer.current = new ResizeObserver(look);
    observer.current.observe(element);
    look();
  }, []);
}

/** Until the pane is measured. No pane measures a fraction, so this is never a real room. */
export const USUAL_ROOM = 60.5;

/** How many characters fit across the element that gets the ref. It must be in a Scroller. */
export function useRoom(): [number, (element: HTMLElement | null) => void] {
  const [room, setRoom] = useState(USUAL_ROOM);
  const watch = useSize((element) => {
    measureType(element);
    setRoom(Math.floor(element.clientWidth / characterWidth.peek()));
  });
  return [room, watch];
}

function matching(query: string): ReadonlySignal<boolean> {
  const list = matchMedia(query);
  const matches = signal(list.matches);
  list.addEventListener("change", () => {
    matches.value = list.matches;
  });
  return matches;
}

/** Too narrow for two listings side by side. */
export const isNarrowWindow = matching("(max-width: 760px)");
/** Narrow and upright, so that the whole page scrolls. It agrees with styles/layout.css. */
export const isPhone = matching("(max-width: 560px), (max-width: 760px) and (min-height: 600px)");

// In lines of code. Any lower, and the tables would leave the listings only a few rows.
const LEAST_HEIGHT = 25;

/** Whether the element that gets the ref is too low for more than the panes that were asked for. */
export function useIsLow(): [boolean, (element: HTMLElement | null) => void] {
  const [height, setHeight] = useState(Number.POSITIVE_INFINITY);
  const watch = useSize((element) => setHeight(element.clientHeight));
  return [height < LEAST_HEIGHT * lineHeight.value && !isPhone.value, watch];
}
