import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { spelling } from "../../model/cells";
import { endOf, lightOf, listingOf } from "../../model/light";
import { shortened } from "../../model/words";
import type { Outcome } from "../../state/document";
import { PiecePicker } from "../listing/PiecePicker";
import { type Box, Diagram, type Edge } from "./Diagram";

const MOST_LINES = 9;

export function FlowGraph({ outcome: { doc, report } }: { outcome: Outcome }): JSX.Element {
  const [wanted, setPiece] = useState<number>();
  const piece = report.pieces[wanted ?? -1] ? wanted : undefined;
  const { blocks = [], instructions = [] } = listingOf(report, piece) ?? {};
  const { shinesOn } = lightOf(doc).value;
  const boxes = blocks.map(({ first, end }): Box => {
    const held = instructions.slice(first, end);
    const lines = held.map((one) =>
      shortened(`${String(one.offset).padStart(3)} ${spelling(one)}`, 40),
    );
    const [start = 0, stop = 0] = [held[0]?.start, held.map(endOf).at(-1)];
    return {
      lines:
        lines.length > MOST_LINES
          ? [...lines.slice(0, 4), `    … ${lines.length - 8} more`, ...lines.slice(-4)]
          : lines,
      kind: held.some((one) =>
        shinesOn(report.python, piece, one, piece === undefined ? one.offset : one.origin),
      )
        ? "lit"
        : held[0]?.depth === null
          ? "unreachable"
          : "",
      onChoose: () => doc.adjust({ selection: { python: report.python, piece, start, end: stop } }),
    };
  });
  const edges = blocks.flatMap(({ next, jump, handler }, from): Edge[] => [
    ...(next === null ? [] : [{ from, to: next }]),
    ...(jump === null ? [] : [{ from, to: jump, label: "jump", kind: "jump" }]),
    ...(handler === null ? [] : [{ from, to: handler, label: "exception", kind: "range" }]),
  ]);
  return (
    <div class="panel">
      <PiecePicker report={report} piece={piece} onChange={setPiece} />
      <Diagram label="Basic blocks, with jumps and exception edges" boxes={boxes} edges={edges} />
    </div>
  );
}
