// A code object's basic blocks, with its jumps and exception edges.
import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import type { BasicBlock, Instruction } from "../../../../wasm/report";
import { spelling } from "../../model/cells";
import { endOf, lightOf, listingOf } from "../../model/light";
import { isPlain } from "../../model/plain";
import { shortened } from "../../model/words";
import type { Outcome } from "../../state/document";
import { PiecePicker } from "../listing/PiecePicker";
import { SaveSvg } from "../listing/SaveSvg";
import { type Box, Diagram, type Edge } from "./Diagram";

const LINES_AT_EACH_END = 4;

function linesOf(held: Instruction[]): string[] {
  const lines = held.map((one) =>
    shortened(`${String(one.offset).padStart(3)} ${spelling(one)}`, 40),
  );
  const leftOut = lines.length - 2 * LINES_AT_EACH_END;
  if (leftOut > 1) lines.splice(LINES_AT_EACH_END, leftOut, `    … ${leftOut} more`);
  return lines;
}

function boxOf({ doc, report }: Outcome, piece: number | undefined, held: Instruction[]): Box {
  const { python } = report;
  const { shinesOn } = lightOf(doc).value;
  const isLit = held.some((one) =>
    shinesOn(python, piece, one, piece === undefined ? one.offset : one.origin),
  );
  const usualKind = held[0]?.depth === null ? "unreachable" : "";
  const [start = 0, end = 0] = [held[0]?.start, held.map(endOf).at(-1)];
  return {
    lines: linesOf(held),
    kind: isLit ? "lit" : usualKind,
    onChoose: () => doc.adjust({ selection: { python, piece, start, end } }),
  };
}

const edgesOf = ({ next, jump, handler }: BasicBlock, from: number): Edge[] => [
  ...(next === null ? [] : [{ from, to: next }]),
  ...(jump === null ? [] : [{ from, to: jump, label: "jump", kind: "jump" }]),
  ...(handler === null ? [] : [{ from, to: handler, label: "exception", kind: "range" }]),
];

export function FlowGraph({ outcome }: { outcome: Outcome }): JSX.Element {
  const { report } = outcome;
  const [wanted, setPiece] = useState<number>();
  const panel = useRef<HTMLDivElement>(null);
  const piece = report.pieces[wanted ?? -1] && !isPlain(outcome) ? wanted : undefined;
  const { blocks = [], instructions = [] } = listingOf(report, piece) ?? {};
  return (
    <div class="panel" ref={panel}>
      <div class="controls">
        {!isPlain(outcome) && <PiecePicker report={report} piece={piece} onChange={setPiece} />}
        <SaveSvg
          name="flow graph"
          of={() => panel.current?.querySelector("figure:has(.box) svg")}
        />
      </div>
      <Diagram
        label="Basic blocks, with jumps and exception edges"
        boxes={blocks.map(({ first, end }) =>
          boxOf(outcome, piece, instructions.slice(first, end)),
        )}
        edges={blocks.flatMap(edgesOf)}
      />
    </div>
  );
}
