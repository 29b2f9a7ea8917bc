// How the generated instructions are shown, each beside the final one that it became.
import type { JSX } from "preact";
import type { Instruction } from "../../../../wasm/report";
import type { Span, Stages, StepRow } from "../../engine/compiler-stages";
import { focusOn } from "../../model/light";
import { operandOf } from "../../model/sheet";
import { counted, listed } from "../../model/words";
import type { Outcome } from "../../state/document";
import type { Focus } from "../../state/view";
import { extentOf, holds, type Pointing } from "./pointing";
import { type Drawing, indicesOf } from "./StageGrid";

// With less room than this, in characters, the final instruction stands below the generated one.
const ROOM_FOR_BOTH = 72;
const SUMMED_UP = ["folded", "fused", "copied", "removed"] as const;

/** Such as "40 became 31: 3 folded and 6 fused". */
export function summaryOf(rows: StepRow[]): string {
  const before = rows.filter((row) => row.before).length;
  const after = new Set(rows.flatMap(({ final }) => final ?? [])).size;
  const changes = SUMMED_UP.flatMap((change) => {
    const { length } = rows.filter((row) => row.change === change);
    return length ? `${length} ${change}` : [];
  });
  return `${counted(before, "instruction")} became ${after}${changes.length ? ": " : ""}${listed(changes)}`;
}

/** Code that came with a view need not be what the source compiles to here. */
export function fitsListing(rows: StepRow[], { report }: Outcome): boolean {
  const opAt = new Map(report.original?.instructions.map(({ offset, op }) => [offset, op]));
  return rows.every(({ final, finalOp }) => final === undefined || opAt.get(final) === finalOp);
}

function changeWords({ change, note }: StepRow): string {
  if (change === "same") return "";
  const isPhrase = change === "fused" || change === "copied";
  return note ? `${change}${isPhrase ? "" : ":"} ${note}` : change;
}

const hasTwoLines = (row: StepRow, room: number): boolean =>
  room < ROOM_FOR_BOTH && row.change !== "same" && row.before !== undefined;

function finalCell(instruction: Instruction | undefined): JSX.Element | undefined {
  return (
    instruction && (
      <>
        <span class="number">{instruction.offset}</span> <b>{instruction.op}</b>{" "}
        {instruction.meaning || operandOf(instruction)}
      </>
    )
  );
}

export function stepDrawing({ report }: Outcome, { opcodes }: Stages): Drawing<StepRow> {
  const instructionAt = new Map(report.original?.instructions.map((one) => [one.offset, one]));
  const finalOf = ({ final }: StepRow): Instruction | undefined => instructionAt.get(final ?? -1);

  function beforeCell({ before }: StepRow): JSX.Element {
    const facts = before && opcodes[before.op];
    return (
      <td class="before cut" title={facts?.help ?? undefined}>
        {before && (
          <>
            <span class="number">{before.index}</span>{" "}
            <span class="op">
              <b class={facts?.isPseudo ? "pseudo" : undefined}>{before.op}</b> {before.operand}
            </span>
          </>
        )}
      </td>
    );
  }

  function draw(row: StepRow, room: number): JSX.Element {
    const isNarrow = room < ROOM_FOR_BOTH;
    const words = changeWords(row);
    if (isNarrow && row.change === "same") return beforeCell(row);
    return (
      <>
        {(!isNarrow || row.before) && beforeCell(row)}
        <td class={isNarrow ? "after below" : "after"} title={words}>
          <span class="cut">{finalCell(finalOf(row))}</span> <span class="change">{words}</span>
        </td>
      </>
    );
  }

  function focusOf(row: StepRow): Focus | undefined {
    const final = finalOf(row);
    if (final) return focusOn(report.python, undefined, final);
    const position = row.before?.position;
    return position && !position.includes(null) ? { span: position as Span } : undefined;
  }

  function isLit(row: StepRow, { extents, shinesOn }: Pointing): boolean {
    const position = row.before?.position;
    if (shinesOn(finalOf(row))) return true;
    if (!position || row.final !== undefined) return false;
    // What was dropped lights up with its own source, and an operand with what it was folded into.
    const own = extentOf(position);
    return extents.some((one) => holds(one, own) || (row.change === "folded" && holds(own, one)));
  }

  return {
    label: "Instructions before and after optimisation",
    draw,
    linesOf: (row, room) => (hasTwoLines(row, room) ? 2 : 1),
    lookOf: ({ change }) => `step was-${change}`,
    focusOf,
    litBy: (rows, pointing) => indicesOf(rows, (row) => isLit(row, pointing)),
    keysOf: (rows) =>
      rows.map(({ before, change, finalOp }) =>
        [before?.op, before?.position, change, finalOp].join(),
      ),
  };
}
