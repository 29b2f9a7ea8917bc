// The arrows beside a listing. A jump is a solid line. A range is a bar, with a dashed line to its handler.
import type { JSX } from "preact";
import { type Arrow, arrowKey, crosses } from "../../model/gutter";
import type { Sheet } from "../../model/sheet";
import { handlerWords } from "../../model/words";
import { characterWidth, lineHeight } from "./metrics";

const MOST_DRAWN = 300;

interface ShapeProps {
  arrow: Arrow;
  width: number;
  /** The middle of a row's first line. */
  yOf: (row: number) => number;
}

function Shape({ arrow: { from, to, last, lane, range }, width, yOf }: ShapeProps): JSX.Element {
  const x = width - (lane + 1.5) * characterWidth.value + 1;
  const half = lineHeight.value / 2;
  const tip = yOf(to);
  return (
    <g class={range ? "range" : "jump"}>
      {range && (
        <>
          <title>{`${range.start} to ${range.end} (exclusive) ${handlerWords(range)}`}</title>
          <rect
            x={x - 1.5}
            y={yOf(from) - half + 2}
            width="3"
            height={Math.max(0, yOf(last + 1) - yOf(from) - 4)}
            rx="1.5"
          />
        </>
      )}
      <path d={`M${range ? x : width - 2} ${yOf(from)}H${x}V${tip}H${width - 5}`} />
      <polygon points={`${width},${tip} ${width - 5},${tip - 3} ${width - 5},${tip + 3}`} />
    </g>
  );
}

interface Props {
  sheet: Sheet;
  /** The rows that are drawn. */
  first: number;
  end: number;
}

export function Gutter({ sheet: { arrows, widths, tops }, first, end }: Props): JSX.Element {
  const width = widths.gutter * characterWidth.value;
  const [top = 0, bottom = 0] = [tops[first], tops[end]];
  // What lies far beyond the drawn rows ends just outside the picture.
  const lineOf = (row: number): number => Math.max(top - 2, Math.min(tops[row] ?? 0, bottom + 2));
  const yOf = (row: number): number => (lineOf(row) - top + 0.5) * lineHeight.value;
  const drawn = arrows.filter((arrow) => crosses(arrow, first, end)).slice(0, MOST_DRAWN);
  return (
    <svg
      class="gutter"
      aria-hidden="true"
      width={width}
      height={(bottom - top) * lineHeight.value}
      style={{ top: `${top}lh` }}
    >
      {drawn.map((arrow) => (
        <Shape key={arrowKey(arrow)} arrow={arrow} width={width} yOf={yOf} />
      ))}
    </svg>
  );
}
