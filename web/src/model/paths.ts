// On which paths each instruction of a part runs, from the edges between its blocks.
import type { BasicBlock, Instruction, Listing, Piece } from "../../../wasm/report";
import type { CodeCell } from "./cells";
import { type LineRange, widened } from "./words";

export interface Paths {
  /** Those that run only after an exception, with the source lines that can raise it. */
  exceptional: Map<Instruction, LineRange | undefined>;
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

function findPaths(listing: Listing): Paths {
  const { blocks } = listing;
  const edges = ordinaryEdges(listing);
  const held = (index: number): Instruction[] => heldBy(listing, blocks[index] as BasicBlock);
  const ordinary = reachedFrom(blocks.length ? [0] : [], edges);
  const handOvers = [...blocks.keys()].filter((index) =>
    held(index).some(({ role = "" }) => HAND_OVER_ROLES.includes(role)),
  );
  const sources = reversed(edges);
  // The way to a break in a handler is what the part is about, and no side path.
  const inHandlers = handOvers.filter((index) => !ordinary.has(index));
  const usual = new Set([...ordinary, ...reachedFrom(inHandlers, sources)]);
  const exceptional = [...raisersOf(listing, usual)].flatMap(([index, lines]) =>
    held(index).map((one) => [one, lines] as const),
  );
  return {
    exceptional: new Map(exceptional),
    beforeHandOver: new Set([...reachedFrom(handOvers, sources)].flatMap(held)),
  };
}

const found = new WeakMap<Listing, Paths>();

export function pathsOf(listing: Listing): Paths {
  const paths = found.get(listing) ?? findPaths(listing);
  found.set(listing, paths);
  return paths;
}

/** Whether a part that hands over has the instruction only for the case of an exception. */
export function isOnSidePath({ listing, piece, instruction }: CodeCell): boolean {
  const handsOver = piece !== undefined && (listing as Piece).handsOverTo.length > 0;
  return handsOver && pathsOf(listing).exceptional.has(instruction);
}

const linesWords = ([first, last]: LineRange): string =>
  first === last ? `line ${first}` : `one of lines ${first}–${last}`;

/** Such as "line 5 raises", for instructions of which some are exceptional. */
export function raisingWords(listing: Listing, instructions: Instruction[]): string {
  const { exceptional } = pathsOf(listing);
  const lines = widened(
    undefined,
    instructions.flatMap((one) => exceptional.get(one) ?? []),
  );
  const takesBack = instructions.some(({ role }) => role === "take-back" || role === "relay");
  const causes = [...(lines ? [linesWords(lines)] : []), ...(takesBack ? ["the hand-over"] : [])];
  return `${causes.join(" or ") || "the code above"} raises`;
}
