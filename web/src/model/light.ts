// One selection everywhere: what a hovered or chosen thing lights up in each pane and version.
import { computed, effect, signal } from "@preact/signals";
import type { ExploreReport, Instruction, Listing, Position } from "../../../wasm/report";
import { type Document, type Outcome, perDocument } from "../state/document";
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

export function instructionsIn(focus: CodeFocus, outcomes: Outcome[]): Instruction[] {
  const { python, piece, start, end } = focus;
  const report = outcomes.find((outcome) => outcome.report.python === python)?.report;
  const listing = report && listingOf(report, piece);
  return listing ? between(listing, start, end) : [];
}

export const isCodeFocus = (focus: Focus | undefined): focus is CodeFocus =>
  focus !== undefined && "python" in focus;

export function isSameFocus(a: Focus | undefined, b: Focus): boolean {
  if (!a) return false;
  if (isCodeFocus(a) && isCodeFocus(b))
    return a.start === b.start && a.end === b.end && a.piece === b.piece && a.python === b.python;
  return "span" in a && "span" in b && a.span.join() === b.span.join();
}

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

function lightOfSource(span: Span, outcomes: Outcome[]): Light {
  const found = outcomes.map(
    ({ report }) =>
      [report.python, positionsAt(span, report.original?.instructions ?? [])] as const,
  );
  const keys = new Map(
    found.map(([python, positions]) => [python, new Set(positions.map(String))]),
  );
  const all = distinct(found.flatMap(([, positions]) => positions));
  const exact = all.filter(([, , column]) => column !== null);
  const marked = exact.length ? exact : all;
  // A token or a node that holds no instruction is marked itself. One character is only a pointer.
  const [from, to] = extent(span);
  const holdsAny = marked.map(extent).some(([start, end]) => start >= from && end <= to);
  return {
    positions: to - from > 1 && !holdsAny ? [span] : marked,
    shinesOn: (python, piece, { position }, origin) =>
      (piece === undefined || origin !== undefined) &&
      Boolean(keys.get(python)?.has(String(position))),
  };
}

function lightOfCode(focus: CodeFocus, outcomes: Outcome[]): Light {
  const chosen = instructionsIn(focus, outcomes);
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

function lightOfFocus(focus: Focus | undefined, { outcomes }: Document): Light {
  if (!focus) return DARK;
  if (isCodeFocus(focus)) return lightOfCode(focus, outcomes.value);
  return lightOfSource(focus.span, outcomes.value);
}

export const selectionOf = perDocument((doc) => computed(() => doc.view.value.selection));

export const selectionLightOf = perDocument((doc) =>
  computed(() => lightOfFocus(selectionOf(doc).value, doc)),
);

/** Of what is hovered, or else of what is chosen. */
export const lightOf = perDocument((doc) =>
  computed(() =>
    doc.hover.value ? lightOfFocus(doc.hover.value, doc) : selectionLightOf(doc).value,
  ),
);

export const shinesOnCell = ({ shinesOn }: Light, python: string, cell: CodeCell): boolean =>
  shinesOn(python, cell.piece, cell.instruction, cell.origin);

export interface LineToShow {
  line: number;
  /** It is a function's first line, so the lines below it matter too. */
  isStart?: boolean;
}

/** The source line of what was last chosen outside the editor. Each choice is a new object. */
export const lineToShowOf = perDocument((doc) => {
  const wanted = signal<LineToShow | undefined>(undefined);
  // A choice is answered once, by its first outcome. Those that typing brings must not move the editor.
  const answered: { function?: string; focus?: Focus } = {};
  effect(() => {
    const outcome = doc.outcomes.value.find(doc.isCurrent);
    if (!outcome) return;
    const picked = `${outcome.key.document} ${outcome.view.function}`;
    const firstLine = outcome.report.original?.firstLine;
    if (picked !== answered.function && outcome.view.function && firstLine)
      wanted.value = { line: firstLine, isStart: true };
    answered.function = picked;
  });
  effect(() => {
    const focus = selectionOf(doc).value;
    const line = isCodeFocus(focus) && selectionLightOf(doc).value.positions[0]?.[0];
    if (!line || isSameFocus(answered.focus, focus)) return;
    answered.focus = focus;
    wanted.value = { line };
  });
  return wanted;
});
