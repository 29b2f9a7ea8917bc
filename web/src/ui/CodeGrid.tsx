import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { Instruction, Piece } from "../../../wasm/report";
import type { Outcome } from "../engine/columns";
import type { Cell, CodeCell, Mark } from "../model/align";
import { toggleInstruction } from "../model/breaks";
import { arrowsFor } from "../model/gutter";
import { focusOn, light, selection } from "../model/light";
import { handlerWords, pieceWords, spaced } from "../model/words";
import { Grid } from "./Grid";
import { Gutter, gutterWidth } from "./Gutter";

export const openedFolds = signal<ReadonlySet<string>>(new Set());

export const SIGNS: Record<Mark, string> = {
  same: "",
  added: "+",
  changed: "~",
  removed: "−",
  unreachable: "∅",
  differs: "≠",
};

const operandOf = ({ arg, meaning }: Instruction): string =>
  meaning ? `${arg} (${meaning})` : String(arg ?? "");

interface Context {
  pieces: Piece[];
  showsBytes: boolean;
  /** In the original: why there can be no break, or "" where there can. */
  refusalAt: (offset: number) => string | undefined;
}

function Note({
  cell,
  above,
}: {
  cell: CodeCell;
  above: CodeCell | undefined;
}): JSX.Element | null {
  const { purpose, offset } = cell.instruction;
  const fault = cell.listing.faults.find((one) => one.offset === offset);
  const isDitto = purpose && purpose === above?.instruction.purpose;
  return !purpose && !fault ? null : (
    <td class="note" title={fault?.cause ?? purpose}>
      {fault ? <strong>⚠ {fault.cause}</strong> : isDitto ? <span class="ditto">″</span> : purpose}
    </td>
  );
}

function codeCells(
  cell: CodeCell,
  above: CodeCell | undefined,
  { showsBytes, refusalAt }: Context,
): JSX.Element {
  const { instruction, mark, piece } = cell;
  const [line] = instruction.position;
  const refusal = piece === undefined ? refusalAt(instruction.offset) : undefined;
  return (
    <>
      {piece === undefined && (
        <td
          class={refusal === "" ? "dot" : "dot refused"}
          data-acts
          title={refusal || (refusal === "" ? "Set or clear a break here" : undefined)}
        />
      )}
      <td class="sign" title={mark === "same" ? undefined : mark} data-sign={SIGNS[mark]} />
      <td
        class={line === above?.instruction.position[0] ? "line again" : "line"}
        title={line === null ? "This instruction has no line" : `line ${line}`}
      >
        {line ?? "--"}
      </td>
      <td class="offset">{instruction.offset}</td>
      {showsBytes && (
        <td class="bytes">
          {spaced(
            instruction.bytes.slice(2 * (instruction.offset - instruction.start)).slice(0, 4),
          )}
        </td>
      )}
      <td class="op" title={operandOf(instruction)}>
        <b>{instruction.op}</b> {operandOf(instruction)}
      </td>
      {!cell.listing.fields && (
        <td class="depth" title="Stack depth before it">
          [{instruction.depth ?? "?"}]
        </td>
      )}
      <Note cell={cell} above={above} />
    </>
  );
}

function otherCells(cell: Exclude<Cell, CodeCell>, { pieces }: Context): JSX.Element {
  switch (cell.kind) {
    case "heading": {
      const piece = pieces[cell.piece] as Piece;
      return (
        <td title={piece.name}>
          <h4>{piece.name}</h4> <span>{pieceWords(piece)}</span>
        </td>
      );
    }
    case "fold":
      return (
        <td>
          <button type="button" class="link" data-acts>
            ▸ {cell.count} unreachable instruction{cell.count > 1 && "s"}
          </button>
        </td>
      );
    case "range":
      return (
        <td title="The end is exclusive.">
          {cell.range.start}–{cell.range.end} {handlerWords(cell.range)}
        </td>
      );
    case "unit":
      return (
        <>
          {cell.of.piece === undefined && <td class="dot refused" />}
          <td class="sign" />
          <td class="line" />
          <td class="offset">{cell.offset}</td>
          <td class="bytes">{spaced(cell.bytes)}</td>
          <td class="op">{cell.offset < cell.of.instruction.offset ? "EXTENDED_ARG" : "CACHE"}</td>
        </>
      );
    default:
      return (
        <td
          data-ghost={
            cell.ghost
              ? `${cell.ghost.offset} ${cell.ghost.op} ${operandOf(cell.ghost)}`
              : cell.isLong
                ? "⋮ continues below"
                : undefined
          }
        />
      );
  }
}

export function CodeGrid({
  label,
  cells,
  outcome,
  showsBytes,
}: {
  label: string;
  cells: Cell[];
  outcome: Outcome;
  showsBytes: boolean;
}): JSX.Element {
  const { python, points, pieces, breaks, function: name } = outcome.report;
  const arrows = useMemo(() => arrowsFor(cells), [cells]);
  const reasons = useMemo(
    () => new Map(points.map(({ offset, reason = "" }) => [offset, reason])),
    [points],
  );
  const broken = new Set(breaks.filter((one) => one.function === name).map(({ offset }) => offset));
  const context: Context = { pieces, showsBytes, refusalAt: (offset) => reasons.get(offset) };
  const { shinesOn } = light.value;
  const isLit = (cell: Cell): boolean =>
    cell.kind === "code" && shinesOn(python, cell.piece, cell.instruction, cell.origin);
  const classOf = (cell: Cell): string =>
    cell.kind === "code"
      ? `${cell.mark}${isLit(cell) ? " lit" : ""}${cell.piece === undefined && broken.has(cell.instruction.offset) ? " has-break" : ""}`
      : cell.kind;
  const above = (index: number): CodeCell | undefined => {
    let row = index - 1;
    while (["unit", "range", "gap"].includes(cells[row]?.kind ?? "") && index - row < 200) row--;
    return cells[row]?.kind === "code" ? (cells[row] as CodeCell) : undefined;
  };
  const act = (cell: Cell): void => {
    if (cell.kind === "fold") openedFolds.value = new Set(openedFolds.value).add(cell.key);
    if (cell.kind === "code" && cell.piece === undefined)
      toggleInstruction(outcome, cell.instruction.offset);
  };
  const isSought = (cell: Cell): boolean => {
    const focus = selection.peek();
    return (
      cell.kind === "code" &&
      cell.piece ===
        (focus && "python" in focus && focus.python === python ? focus.piece : undefined) &&
      isLit(cell)
    );
  };
  return (
    <Grid
      label={label}
      items={cells}
      focusOf={(cell) =>
        cell.kind === "code"
          ? focusOn(python, cell.piece, cell.instruction)
          : cell.kind === "range"
            ? { python, piece: cell.of.piece, start: cell.range.start, end: cell.range.end }
            : undefined
      }
      classOf={classOf}
      cells={(cell, index) =>
        cell.kind === "code" ? codeCells(cell, above(index), context) : otherCells(cell, context)
      }
      onAct={act}
      sought={isSought}
      indent={gutterWidth(arrows)}
      overlay={(first, end, rowHeight) => (
        <Gutter arrows={arrows} first={first} end={end} rowHeight={rowHeight} />
      )}
    />
  );
}
