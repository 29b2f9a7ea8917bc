// On which paths each instruction of a part runs, from the edges between its blocks.
import type { BasicBlock, ExploreReport, Instruction, Listing, Piece } from "../../../wasm/report";
import type { CodeCell } from "./cells";
import { type LineRange, widened } from "./words";

export interface Paths {
  /** Those that run only after an exception, with the source lines that can raise it. */
  exceptional: Map<Instruction, LineRange | undefined>;
  /** Those that a handler with a break in it also reaches by a plain jump, past that break. */
  pastBreak: Set<Instruction>;
  /** Those that can be followed by a hand-over without a further exception, or are part of one. */
  beforeHandOver: Set<Instruction>;
}

const HAND_OVER_ROLES = ["call-resume", "next-part", "return-result", "return-state"];
/** Generated code raises in order to catch, so these handlers lie on the ordinary path. */
const CATCHING_ROLES = [
  "restore-lasti",
  "restore-exception",
  "save-exception",
  "test-bound",
  "pack-state",
  "driver-finish",
  "hold-signals",
  "real-iterator",
  "carry-namespace",
  "restore-block",
  "keep-alive",
];

const heldBy = ({ instructions }: Listing, { first, end }: BasicBlock): Instruction[] =>
  instructions.slice(first, end);

function ordinaryEdges({ blocks, instructions }: Listing): number[][] {
  return blocks.map(({ next, jump, handler }) => {
    const role = instructions[blocks[handler ?? -1]?.first ?? -1]?.role ?? "";
    return [next, jump, CATCHING_ROLES.includes(role) ? handler : null].filter((to) => to !== null);
  });
}

function reachedFrom(starts: number[], edges: number[][]): Set<number> {
  const reached = new Set(starts);
  for (const block of reached) for (const to of edges[block] ?? []) reached.add(to);
  return reached;
}

function reversed(edges: number[][]): number[][] {
  const sources = edges.map((): number[] => []);
  edges.forEach((targets, from) => {
    for (const to of targets) sources[to]?.push(from);
  });
  return sources;
}

/** For each block off the ordinary path, the lines on that path whose exceptions lead to it. */
function raisersOf(listing: Listing, usual: Set<number>): Map<number, LineRange | undefined> {
  const raisers = new Map<number, LineRange | undefined>();
  const pending: number[] = [];
  const passOn = (to: number | null, lines: number[]): void => {
    if (to === null || usual.has(to)) return;
    const wider = widened(raisers.get(to), lines);
    if (raisers.has(to) && String(wider) === String(raisers.get(to))) return;
    raisers.set(to, wider);
    pending.push(to);
  };
  for (const index of usual) {
    const block = listing.blocks[index] as BasicBlock;
    const own = heldBy(listing, block).filter(({ origin }) => origin !== undefined);
    const lines = own.flatMap(({ position }) => position[0] ?? []);
    passOn(block.handler, lines);
  }
  for (const index of pending) {
    const { next, jump, handler } = listing.blocks[index] as BasicBlock;
    for (const to of [next, jump, handler]) passOn(to, raisers.get(index) ?? []);
  }
  return raisers;
}

/** The offsets of the part's breaks, without those that one of the next parts has too. */
function ownBreaks(part: Piece, { pieces }: ExploreReport): Set<number | undefined> {
  const next = part.handsOverTo.filter((index) => pieces[index] !== part);
  const later = new Set(
    next.flatMap((index) => pieces[index]?.handsOverTo.filter((to) => to !== index) ?? []),
  );
  const own = part.handsOverTo.filter((index) => !later.has(index));
  return new Set(own.map((index) => pieces[index]?.resume?.breakOffset));
}

function findPaths(part: Piece, report: ExploreReport): Paths {
  const { blocks } = part;
  const edges = ordinaryEdges(part);
  const sources = reversed(edges);
  const held = (index: number): Instruction[] => heldBy(part, blocks[index] as BasicBlock);
  const blocksWith = (test: (instruction: Instruction) => boolean): number[] =>
    [...blocks.keys()].filter((index) => held(index).some(test));
  const handOvers = blocksWith(({ role = "" }) => HAND_OVER_ROLES.includes(role));
  const beforeHandOver = reachedFrom(handOvers, sources);
  // The way through a break in a handler is what the part is about, and no side path.
  const offsets = ownBreaks(part, report);
  const breaks = blocksWith(({ origin }) => origin !== undefined && offsets.has(origin));
  const ordinary = reachedFrom(blocks.length ? [0] : [], edges);
  const inHandlers = breaks.filter((index) => !ordinary.has(index));
  const usual = new Set([
    ...ordinary,
    ...reachedFrom(inHandlers, sources),
    ...reachedFrom(inHandlers, edges),
  ]);
  const exceptional = [...raisersOf(part, usual)].flatMap(([index, lines]) =>
    held(index).map((one) => [one, lines] as const),
  );
  const pastBreak = [...reachedFrom([...usual], edges)].filter((index) => !usual.has(index));
  return {
    exceptional: new Map(exceptional),
    pastBreak: new Set(pastBreak.flatMap(held)),
    beforeHandOver: new Set([...beforeHandOver].flatMap(held)),
  };
}

const found = new WeakMap<Piece, Paths>();

export function pathsOf(part: Piece, report: ExploreReport): Paths {
  const paths = found.get(part) ?? findPaths(part, report);
  found.set(part, paths);
  return paths;
}

/** Whether a part that hands over has the instruction only for the case of an exception. */
export function isOnSidePath({ piece, instruction }: CodeCell, report: ExploreReport): boolean {
  const part = report.pieces[piece ?? -1];
  if (!part?.handsOverTo.length) return false;
  return pathsOf(part, report).exceptional.has(instruction);
}

const linesWords = ([first, last]: LineRange): string =>
  first === last ? `line ${first}` : `one of lines ${first}–${last}`;

/** Such as "line 5 raises", for instructions of which some are exceptional. */
export function raisingWords(paths: Paths, instructions: Instruction[]): string {
  const { exceptional, pastBreak } = paths;
  if (instructions.some((one) => pastBreak.has(one))) return "the code above raises";
  const lines = widened(
    undefined,
    instructions.flatMap((one) => exceptional.get(one) ?? []),
  );
  const takesBack = instructions.some(({ role }) => role === "take-back" || role === "relay");
  const causes = [...(lines ? [linesWords(lines)] : []), ...(takesBack ? ["the hand-over"] : [])];
  return `${causes.join(" or ") || "the code above"} raises`;
}
