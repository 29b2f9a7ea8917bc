// The cells of each kind of row in a listing.
import type { JSX } from "preact";
import type { Piece } from "../../../../wasm/report";
import type { Cell, CodeCell, Mark } from "../../model/cells";
import {
  type CodeText,
  countWords,
  DITTO,
  foldWords,
  ghostWords,
  rangeWords,
  type Sheet,
} from "../../model/sheet";
import { opcodeBytes, pieceWords, spaced } from "../../model/words";
import { Prose } from "../controls/Prose";

export const SIGNS: Record<Mark, { sign: string; meaning: string }> = {
  same: { sign: "", meaning: "" },
  added: { sign: "+", meaning: "added" },
  changed: { sign: "~", meaning: "changed" },
  removed: { sign: "−", meaning: "removed" },
  unreachable: { sign: "∅", meaning: "unreachable" },
  differs: { sign: "≠", meaning: "not here in the listing that it is compared with" },
};

export function SignCell({ mark }: { mark: Mark }): JSX.Element {
  const { sign, meaning } = SIGNS[mark];
  return <td class="sign" title={meaning || undefined} data-sign={sign} />;
}

/** `refusal` is why there can be no break here, or "" where there can. */
export function DotCell({ refusal }: { refusal: string | undefined }): JSX.Element {
  if (refusal === "") return <td class="dot" data-acts title="Set or clear a break here" />;
  return <td class="dot refused" data-acts title={refusal} />;
}

export function HeadingCell({ piece }: { piece: Piece }): JSX.Element {
  return (
    <td>
      <h4>{piece.name}</h4> <span>{pieceWords(piece)}</span>
    </td>
  );
}

interface FoldProps {
  words: string;
  isOpen: boolean;
  /** In characters. */
  indent?: number;
}

export function FoldButton({ words, isOpen, indent }: FoldProps): JSX.Element {
  return (
    <td style={indent ? { marginLeft: `${indent}ch` } : undefined}>
      <button type="button" aria-expanded={isOpen} data-acts>
        <Prose text={words} />
      </button>
    </td>
  );
}

function noteCell({ note, isFault }: CodeText): JSX.Element | null {
  if (!note) return null;
  if (note === DITTO) return <td class="note ditto">{note}</td>;
  return <td class={isFault ? "note fault" : "note"}>{note}</td>;
}

function countCell({ count, uncounted }: CodeText): JSX.Element {
  if (count !== undefined) return <td class="count">{countWords(count)}</td>;
  return (
    <td class="count" title={uncounted}>
      {uncounted && "–"}
    </td>
  );
}

function lineCell(line: number | null, isRepeated: boolean): JSX.Element {
  if (line === null)
    return (
      <td class="line" title="This instruction has no line">
        --
      </td>
    );
  return (
    <td class={isRepeated ? "line again" : "line"} title={`line ${line}`}>
      {line}
    </td>
  );
}

export function codeCells(
  sheet: Sheet,
  { instruction, mark }: CodeCell,
  text: CodeText,
  refusal: string | undefined,
): JSX.Element {
  const { count, depth } = sheet.widths;
  return (
    <>
      {sheet.hasDots && <DotCell refusal={refusal} />}
      <SignCell mark={mark} />
      {count > 0 && countCell(text)}
      {lineCell(instruction.position[0], text.repeatsLine)}
      <td class="offset">{instruction.offset}</td>
      {depth > 0 && (
        <td class="depth" title="Stack depth before it">
          [{instruction.depth ?? "?"}]
        </td>
      )}
      {sheet.showsBytes && <td class="bytes">{opcodeBytes(instruction)}</td>}
      <td class={text.isSpecialised ? "op specialised" : "op"}>
        <b>{text.op}</b> {text.operand}
      </td>
      {noteCell(text)}
    </>
  );
}

/** All that codeCells draws, but for the mark. */
export function codeSignature(
  { hasDots, showsBytes, widths }: Sheet,
  { instruction }: CodeCell,
  text: CodeText,
  refusal: string | undefined,
): string {
  const { offset, position, depth } = instruction;
  const columns = [hasDots && refusal, widths.count > 0, widths.depth > 0 && depth];
  const bytes = showsBytes && instruction.bytes;
  return JSON.stringify([columns, position[0], offset, bytes, Object.values(text)]);
}

function unitCells(sheet: Sheet, unit: Cell & { kind: "unit" }): JSX.Element {
  return (
    <>
      {sheet.hasDots && <td class="dot refused" />}
      <td class="sign" />
      <td class="count" />
      <td class="line" />
      <td class="offset">{unit.offset}</td>
      <td class="depth" />
      <td class="bytes">{spaced(unit.bytes)}</td>
      <td class="op">{unit.offset < unit.of.instruction.offset ? "EXTENDED_ARG" : "CACHE"}</td>
    </>
  );
}

export function otherCells(sheet: Sheet, cell: Exclude<Cell, CodeCell>): JSX.Element {
  switch (cell.kind) {
    case "heading":
      return <HeadingCell piece={sheet.report.pieces[cell.piece] as Piece} />;
    case "fold":
      return <FoldButton words={foldWords(cell)} isOpen={cell.isOpen} />;
    case "range":
      return <td title="The end is exclusive.">{rangeWords(cell.range)}</td>;
    case "unit":
      return unitCells(sheet, cell);
    case "missing":
      return <td>instructions missing</td>;
    case "gap":
      return <td data-ghost={cell.ghost && ghostWords(cell.ghost)} />;
  }
}
