// How the scopes are shown: each name with its kind, its instructions and the reason.
import type { JSX } from "preact";
import type { Access, NameRow, ScopeRow } from "../../engine/compiler-stages";
import { focusOn } from "../../model/light";
import { linesFor, linesForProse } from "../../model/wrap";
import type { Outcome } from "../../state/document";
import type { Focus } from "../../state/view";
import { Prose } from "../controls/Prose";
import { extentOf, holds, type Pointing } from "./pointing";
import { type Drawing, indicesOf } from "./StageGrid";

type Row = ScopeRow | NameRow;

const ACCESS_WORDS: Record<Access, string> = {
  load: "loads it",
  store: "stores it",
  delete: "deletes it",
  share: "makes its cell, or hands that to a closure",
  hide: "puts its value aside for a comprehension",
};
// With less room than this, in characters, only the instructions that load a name are listed.
const ROOM_FOR_ALL = 70;
// It agrees with compiler.css.
const WHY_INDENT = 2;

function listedOf({ instructions }: NameRow, room: number): NameRow["instructions"] {
  const once = instructions.filter(
    ({ op }, index) => instructions.findIndex((one) => one.op === op) === index,
  );
  return room >= ROOM_FOR_ALL ? once : once.filter(({ access }) => access === once[0]?.access);
}

function linesOf(row: Row, room: number): number {
  if ("scope" in row) return 1;
  const words = [row.name, row.kind, ...listedOf(row, room).map(({ op }) => op)].join(" ");
  return linesFor(words, room) + linesForProse(row.why.replaceAll("`", ""), room - WHY_INDENT);
}

function draw(row: Row, room: number): JSX.Element {
  if ("scope" in row)
    return (
      <td class="cut" style={{ paddingLeft: `${row.depth}ch` }}>
        <h4>{row.scope}</h4>{" "}
        <span class="quiet">{row.depth ? `${row.type}, line ${row.line}` : ""}</span>
      </td>
    );
  return (
    <td>
      <b>{row.name}</b> <span class={`kind is-${row.kind}`}>{row.kind}</span>
      {listedOf(row, room).map(({ access, op, offsets }) => (
        <span key={op} data-offset={offsets[0]} title={`${op} ${ACCESS_WORDS[access]}.`}>
          {" "}
          {op}
        </span>
      ))}
      <p class="why">
        <Prose text={row.why} />
      </p>
    </td>
  );
}

function keysOf(rows: Row[]): string[] {
  return rows.map((row) => {
    if ("scope" in row) return `${row.line} ${row.scope}`;
    return [row.line, row.depth, row.name, row.kind].join();
  });
}

export function scopeDrawing({ report: { python, original } }: Outcome): Drawing<Row> {
  const instructionAt = new Map(original?.instructions.map((one) => [one.offset, one]));
  const offsetsOf = (row: NameRow): number[] =>
    row.id === original?.id ? row.instructions.flatMap(({ offsets }) => offsets) : [];

  // A name of the function that is shown stands for its instruction, and any other for its source.
  function focusOf(row: Row, within?: Element): Focus | undefined {
    if ("scope" in row) return undefined;
    const offsets = offsetsOf(row);
    const pointed = Number(within?.closest<HTMLElement>("[data-offset]")?.dataset.offset);
    const instruction = instructionAt.get(offsets.includes(pointed) ? pointed : (offsets[0] ?? -1));
    if (instruction) return focusOn(python, undefined, instruction);
    return { span: row.spans[0] ?? [row.line, row.line, 0, 0] };
  }

  function isLit(row: Row, { extents, isAtSource, shinesOn }: Pointing): boolean {
    if ("scope" in row) return false;
    const isMentioned = row.spans.some((span) => extents.some((one) => holds(extentOf(span), one)));
    const isUsed = offsetsOf(row).some((offset) => shinesOn(instructionAt.get(offset)));
    return isUsed || (isAtSource && isMentioned);
  }

  return {
    label: "Names by scope",
    draw,
    linesOf,
    lookOf: (row) => ("scope" in row ? "heading" : "name"),
    focusOf,
    litBy: (rows, pointing) => indicesOf(rows, (row) => isLit(row, pointing)),
    isStart: ({ id }) => id === original?.id,
    keysOf,
  };
}
