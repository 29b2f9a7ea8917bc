// A line between two panes that can be dragged, or moved with the arrow keys. It sets the CSS
// variable --NAME-share to its place in its parent, and a double click takes that away again.
import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { preference } from "../../state/storage";

const LEAST = 10;
const MOST = 90;
const KEY_STEP = 2;

function sharePreference(name: string): ReturnType<typeof preference> {
  const kept = preference(`share-${name}`, "");
  kept.value.subscribe((share) =>
    document.documentElement.style.setProperty(`--${name}-share`, share && `${share}%`),
  );
  return kept;
}

const SHARES = {
  side: sharePreference("side"),
  source: sharePreference("source"),
  original: sharePreference("original"),
  listings: sharePreference("listings"),
};

type Axis = "x" | "y";
const KEYS = { x: ["ArrowLeft", "ArrowRight"], y: ["ArrowUp", "ArrowDown"] };

/** A place on the screen, in hundredths of the divider's parent. */
function shareAt(divider: Element, axis: Axis, place: number): number {
  const parent = (divider.parentElement as Element).getBoundingClientRect();
  return (100 * (place - parent[axis])) / (axis === "x" ? parent.width : parent.height);
}

const shareNow = (divider: Element, axis: Axis): number =>
  shareAt(divider, axis, divider.getBoundingClientRect()[axis]);

interface Props {
  name: keyof typeof SHARES;
  /** The way in which it moves. */
  axis: Axis;
  label: string;
}

export function Divider({ name, axis, label }: Props): JSX.Element {
  const line = useRef<HTMLHRElement>(null);
  const [spoken, setSpoken] = useState(50);
  const kept = SHARES[name];
  const move = (share: number): void => kept.set(Math.max(LEAST, Math.min(share, MOST)).toFixed(1));
  useEffect(() => {
    if (line.current) setSpoken(Math.round(shareNow(line.current, axis)) || 0);
  }, [kept.value.value]);
  return (
    <hr
      ref={line}
      class={`divider ${axis} of-${name}`}
      tabIndex={0}
      aria-label={label}
      aria-orientation={axis === "x" ? "vertical" : "horizontal"}
      aria-valuenow={spoken}
      onPointerDown={(event) => {
        event.preventDefault();
        event.currentTarget.setPointerCapture(event.pointerId);
      }}
      onPointerMove={(event) => {
        if (event.currentTarget.hasPointerCapture(event.pointerId))
          move(shareAt(event.currentTarget, axis, event[axis]));
      }}
      onDblClick={() => kept.set("")}
      onKeyDown={(event) => {
        const index = KEYS[axis].indexOf(event.key);
        if (index < 0) return;
        event.preventDefault();
        move(shareNow(event.currentTarget, axis) + (index ? KEY_STEP : -KEY_STEP));
      }}
    />
  );
}
