// Finds the instructions that breaks were set on. An offset changes with every edit above it, so a
// break is known by its place: its line, which the editor follows, and which instruction there.
import type { DisReport, Instruction } from "../../../wasm/report";
import type { OffsetBreak, Place } from "../state/view";
import { fingerprint, spellingOf } from "./fingerprint";

export interface Found {
  function: string;
  offset: number;
  /** Absent for an instruction that has no line. */
  place?: Place;
}

/** The `dis` report of one function or of all, or undefined if there is no such function. */
export type Disassemble = (name?: string) => DisReport | undefined;

/** Those of the whole module that are on the line and read the same. */
function alike(all: DisReport, line: number, spelling: string): Found[] {
  return all.functions.flatMap(({ function: name, instructions }) =>
    instructions
      .filter((one) => one.position[0] === line && spellingOf(one) === spelling)
      .map(({ offset }) => ({ function: name, offset })),
  );
}

function placeOf(all: DisReport, name: string, instruction: Instruction): Place | undefined {
  const [line] = instruction.position;
  if (line === null) return undefined;
  const spelling = spellingOf(instruction);
  const others = alike(all, line, spelling);
  const nth = others.findIndex((one) => one.function === name && one.offset === instruction.offset);
  return { line, spelling, nth, among: others.length };
}

function findByPlace(all: DisReport, place: Place): Found | undefined {
  const candidates = alike(all, place.line, place.spelling);
  const found = candidates[place.nth];
  return found && candidates.length === place.among ? { ...found, place } : undefined;
}

function findByOffset(wanted: OffsetBreak, dis: Disassemble, all?: DisReport): Found | undefined {
  const report = dis(wanted.function);
  const listing = report?.python === wanted.python ? report.functions[0] : undefined;
  if (!listing || (wanted.code && wanted.code !== fingerprint(listing, wanted.offset)))
    return undefined;
  const instruction = listing.instructions.find(({ offset }) => offset === wanted.offset);
  const place = all && instruction && placeOf(all, listing.function, instruction);
  return { function: listing.function, offset: wanted.offset, place };
}

/** Places are worked out only for code that has a source to edit, since they need the whole module. */
export function findBreaks(
  breaks: OffsetBreak[],
  dis: Disassemble,
  withPlaces: boolean,
): (Found | undefined)[] {
  const all = withPlaces ? dis() : undefined;
  return breaks.map((one) =>
    one.place && all ? findByPlace(all, one.place) : findByOffset(one, dis, all),
  );
}
