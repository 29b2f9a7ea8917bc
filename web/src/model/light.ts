// One selection everywhere: what a hovered or chosen thing lights up in each pane and version.
import { computed, signal } from "@preact/signals";
import type { ExploreReport, Instruction, Listing, Position } from "../../../wasm/report";
import { outcomes } from "../engine/columns";
import { hover, view } from "../state/store";
import type { CodeFocus, Focus } from "../state/view";
import type { CodeCell } from "./cells";
import { firstPassing } from "./search";

export const listingOf = (report: ExploreReport, piece: number | undefined): Listing | undefined =>
  piece === undefined ? report.original : report.pieces[piece];

export const endOf = ({ start, bytes }: Instruction): number => start + bytes.length / 2;

export const focusOn = (
  python: string,
  piece: number | undefined,
  instruction: Instruction,
): CodeFocus => ({ python, piece, start: instruction.start, end: endOf(instruction) });

/** The instructions that have a byte from `start` up to `end`. */
export function between({ instructions }: Listing, start: number, end: number): Instruction[] {
  const at = (index: number): Instruction => instructions[index] as Instruction;
  return instructions.slice(
    firstPassing(instructions.length, (index) => endOf(at(index)) > start),
    firstPassing(instructions.length, (index) => at(index).start >= end),
  );
}

export function instructionsIn({ python, piece, start, end }: CodeFocus): Instruction[] {
  const report = outcomes.value.find((outcome) => outcome.report.python === python)?.report;
  const listing = report && listingOf(report, piece);
  return listing ? between(listing, start, end) : [];
}

export const isCodeFocus = (focus: Focus | undefined): focus is CodeFocus =>
  focus !== undefined && "python" in focus;

export const isSameFocus = (a: Focus | undefined, b: CodeFocus): boolean =>
  isCodeFocus(a) &&
  a.start === b.start &&
  a.end === b.end &&
  a.piece === b.piece &&
  a.python === b.python;

type Span = [number, number, number, number];
const WIDE = 2 ** 24;

/** A position as two comparable numbers. Without columns it is the whole of its lines. */
function extent([line, endLine, column, endColumn]: Position | Span): [number, number] {
  return [(line ?? -1) * WIDE + (column ?? 0), (endLine ?? -1) * WIDE + (endColumn ?? WIDE - 1)];
}

/** Those inside the span or, if there are none, the narrowest that holds it. */
function positionsAt(span: Span, instructions: Instruction[]): Position[] {
  const [from, to] = extent(span);
  const all = instructions.map(({ position }) => ({ position, extent: extent(position) }));
  const inside = all.filter(
    ({ extent: [start, end] }) => start >= from && end <= to && end > start,
  );
  const around = all.filter(({ extent: [start, end] }) => start <= from && end >= to && end > from);
  const narrowest = around
    .sort((a, b) => a.extent[1] - a.extent[0] - (b.extent[1] - b.extent[0]))
    .slice(0, 1);
  return (inside.length ? inside : narrowest).map(({ position }) => position);
}

export interface Light {
  /** To mark in the source. */
  positions: Position[];
  shinesOn(
    python: string,
    piece: number | undefined,
    instruction: Instruction,
    origin?: number,
  ): boolean;
}

const DARK: Light = { positions: [], shinesOn: () => false };
const distinct = (positions: Position[]): Position[] => [
  ...new Map(positions.filter(([line]) => line).map((one) => [one.join(), one])).values(),
];

function lightOfSource(span: Span): Light {
  const found = outcomes.value.map(
    ({ report }) =>
      [report.python, positionsAt(span, report.original?.instructions ?? [])] as const,
  );
  const keys = new Map(
    found.map(([python, positions]) => [python, new Set(positions.map(String))]),
  );
  const all = distinct(found.flatMap(([, positions]) => positions));
  const exact = all.filter(([, , column]) => column !== null);
  return {
    positions: exact.length ? exact : all,
    shinesOn: (python, piece, { position }, origin) =>
      (piece === undefined || origin !== undefined) &&
      Boolean(keys.get(python)?.has(String(position))),
  };
}

function lightOfCode(focus: CodeFocus): Light {
  const chosen = instructionsIn(focus);
  const origins = new Set(
    chosen.flatMap((one) => (focus.piece === undefined ? one.offset : (one.origin ?? []))),
  );
  const positions = distinct(chosen.map(({ position }) => position));
  const keys = new Set(positions.map(String));
  const lines = new Set(positions.map(([line]) => line));
  const hasColumns = positions.some(([, , column]) => column !== null);
  return {
    positions,
    shinesOn(python, piece, instruction, origin) {
      const { position, offset } = instruction;
      if (python !== focus.python)
        return (
          origin !== undefined &&
          (hasColumns && position[2] !== null ? keys.has(String(position)) : lines.has(position[0]))
        );
      return piece === focus.piece
        ? offset < focus.end && endOf(instruction) > focus.start
        : origins.has(origin ?? -1);
    },
  };
}

function lightOf(focus: Focus | undefined): Light {
  if (!focus) return DARK;
  return isCodeFocus(focus) ? lightOfCode(focus) : lightOfSource(focus.span);
}

export const selection = computed(() => view.value.selection);
export const selectionLight = computed(() => lightOf(selection.value));
export const light = computed(() => (hover.value ? lightOf(hover.value) : selectionLight.value));

export const shinesOnCell = ({ shinesOn }: Light, python: string, cell: CodeCell): boolean =>
  shinesOn(python, cell.piece, cell.instruction, cell.origin);

const shownFunction = computed(() => outcomes.value[0]?.report.function);
const pickedFunction = computed(() => view.value.function);

const functionLine = computed(() => {
  const isPicked = shownFunction.value !== undefined && pickedFunction.value !== "";
  const line = outcomes.peek()[0]?.report.original?.firstLine;
  return isPicked && line ? { line } : undefined;
});

const instructionLine = computed(() => {
  const line = isCodeFocus(selection.value) && selectionLight.peek().positions[0]?.[0];
  return line ? { line } : undefined;
});

/** The source line of what was last chosen outside the editor. Each choice is a new object. */
export const sourceLineToShow = signal<{ line: number } | undefined>(undefined);

for (const chosen of [functionLine, instructionLine])
  chosen.subscribe((place) => {
    if (place) sourceLineToShow.value = place;
  });
