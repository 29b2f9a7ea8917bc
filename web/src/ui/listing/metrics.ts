// Sizes on the screen, in the units that listings are laid out in.
import { signal } from "@preact/signals";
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

const USUAL_ROOM = 60;

/** How many characters fit across the element that gets the ref. It must be in a Scroller. */
export function useRoom(): [number, (element: HTMLElement | null) => void] {
  const [room, setRoom] = useState(USUAL_ROOM);
  const observer = useRef<ResizeObserver>(null);
  const watch = useCallback((element: HTMLElement | null): void => {
    observer.current?.disconnect();
    if (!element) return;
    const measure = (): void => {
      if (!element.isConnected) return;
      measureType(element);
      setRoom(Math.floor(element.clientWidth / characterWidth.peek()));
    };
    observer.current = new ResizeObserver(measure);
    observer.current.observe(element);
    measure();
  }, []);
  return [room, watch];
}

const phone = matchMedia("(max-width: 760px)");
export const isPhone = signal(phone.matches);
phone.addEventListener("change", () => {
  isPhone.value = phone.matches;
});
