import type { JSX } from "preact";
import { type Arrow, crosses } from "../model/gutter";
import { handlerWords } from "../model/words";

const LANE = 7;

export const gutterWidth = (arrows: Arrow[]): number =>
  8 + LANE * arrows.reduce((most, { lane }) => Math.max(most, lane + 1), 0);

interface Props {
  arrows: Arrow[];
  first: number;
  end: number;
  rowHeight: number;
}

/** A jump is a solid line. A range is a bar, with a dashed line to its handler. */
export function Gutter({ arrows, first, end, rowHeight }: Props): JSX.Element {
  const width = gutterWidth(arrows);
  const y = (row: number): number =>
    (Math.max(first - 2, Math.min(row, end + 2)) - first + 0.5) * rowHeight;
  return (
    <svg
      class="gutter"
      aria-hidden="true"
      width={width}
      height={(end - first) * rowHeight}
      style={{ top: `${first}lh` }}
    >
      {arrows
        .filter((arrow) => crosses(arrow, first, end))
        .slice(0, 300)
        .map(({ from, to, last, lane, range }) => {
          const x = width - 10 - lane * LANE;
          return (
            <g key={`${from} ${Boolean(range)}`} class={range ? "range" : "jump"}>
              {range && (
                <title>{`${range.start} to ${range.end} (exclusive) ${handlerWords(range)}`}</title>
              )}
              {range && (
                <rect
                  x={x - 2}
                  y={y(from) - rowHeight / 2 + 2}
                  width="4"
                  height={y(last) - y(from) + rowHeight - 4}
                  rx="2"
                />
              )}
              <path d={`M${range ? x : width - 2} ${y(from)}H${x}V${y(to)}H${width - 5}`} />
              <polygon
                points={`${width},${y(to)} ${width - 6},${y(to) - 3.5} ${width - 6},${y(to) + 3.5}`}
              />
            </g>
          );
        })}
    </svg>
  );
}
