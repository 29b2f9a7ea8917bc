// Boxes of text joined by arrows, laid out by dagre, which is loaded when it is first needed.
import type { JSX } from "preact";
import { useEffect, useId, useState } from "preact/hooks";

export interface Box {
  lines: string[];
  kind?: string;
  onChoose?: () => void;
}

export interface Edge {
  from: number;
  to: number;
  label?: string;
  kind?: string;
}

type Place = { x: number; y: number };
interface Layout {
  width: number;
  height: number;
  boxes: (Place & { width: number; height: number; lines: string[] })[];
  edges: (Edge & Partial<Place> & { points: Place[] })[];
}

const CHARACTER = 7.3;
const LINE = 16;
const MOST_BOXES = 150;

async function layOut(boxes: Box[], edges: Edge[], rankdir: string): Promise<Layout> {
  const { graphlib, layout } = await import("@dagrejs/dagre");
  const graph = new graphlib.Graph({ multigraph: true }).setGraph({
    rankdir,
    nodesep: 22,
    ranksep: 34,
    marginx: 8,
    marginy: 8,
  });
  for (const [index, { lines }] of boxes.entries())
    graph.setNode(`${index}`, {
      lines,
      width: 20 + CHARACTER * Math.max(...lines.map(({ length }) => length)),
      height: 12 + LINE * lines.length,
    });
  for (const [index, edge] of edges.entries())
    graph.setEdge(
      `${edge.from}`,
      `${edge.to}`,
      { ...edge, width: 6.5 * (edge.label?.length ?? 0), height: 12, labelpos: "c" },
      `${index}`,
    );
  layout(graph);
  return {
    ...graph.graph(),
    boxes: boxes.map((_, index) => graph.node(`${index}`)),
    edges: graph.edges().map((edge) => graph.edge(edge)),
  } as Layout;
}

export function Diagram({
  label,
  boxes,
  edges,
  across,
}: {
  label: string;
  boxes: Box[];
  edges: Edge[];
  across?: boolean;
}): JSX.Element {
  const [layout, setLayout] = useState<Layout>();
  const tip = useId();
  const isTooLarge = boxes.length > MOST_BOXES || edges.length > 3 * MOST_BOXES;
  useEffect(() => {
    // It waits for a pause in the typing.
    const timer = setTimeout(
      () => isTooLarge || layOut(boxes, edges, across ? "LR" : "TB").then(setLayout, () => {}),
      150,
    );
    return () => clearTimeout(timer);
  }, [JSON.stringify([boxes.map(({ lines }) => lines), edges])]);
  if (isTooLarge)
    return (
      <p class="empty">
        Too large to draw: {boxes.length} boxes and {edges.length} arrows.
      </p>
    );
  const { width = 0, height = 44 } = layout ?? {};
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll its pane
    <figure class="diagram" tabIndex={0} aria-label={label}>
      <svg
        aria-hidden="true"
        viewBox={`0 0 ${width} ${height}`}
        style={{ width: `${width / 14}rem`, height: `${height / 14}rem` }}
      >
        <marker
          id={tip}
          viewBox="0 0 8 8"
          refX="8"
          refY="4"
          markerWidth="6"
          markerHeight="6"
          orient="auto"
        >
          <path d="M0 0 8 4 0 8z" class="tip" />
        </marker>
        {layout?.edges.map(({ points, kind, label: words, x, y }) => (
          <g key={JSON.stringify(points)} class={`edge ${kind ?? ""}`}>
            <polyline
              points={points.map((point) => `${point.x},${point.y}`).join(" ")}
              marker-end={`url(#${tip})`}
            />
            <text x={x} y={(y ?? 0) + 4}>
              {words}
            </text>
          </g>
        ))}
        {layout?.boxes.map((box, index) => (
          <g
            key={`${box.x} ${box.y}`}
            class={`box ${boxes[index]?.kind ?? ""}`}
            transform={`translate(${box.x - box.width / 2} ${box.y - box.height / 2})`}
            onPointerUp={boxes[index]?.onChoose}
          >
            <rect width={box.width} height={box.height} rx="6" />
            {box.lines.map((line, row) => (
              <text key={`${row} ${line}`} x="10" y={18 + LINE * row}>
                {line}
              </text>
            ))}
          </g>
        ))}
      </svg>
    </figure>
  );
}
