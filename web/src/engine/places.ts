// Finds the instructions that breaks were set on. An offset changes with every edit above it, so a
// break is known by its place: its line, which the editor follows, and which instruction there.
import type { DisReport } from "../../../wasm/report";
import type { OffsetBreak, Place } from "../state/view";
import { fingerprint, spellingOf } from "./fingerprint";

export interface Found {
  function: string;
  offset: number;
  /** Absent for code that has no source to edit. */
  place?: Place;
}

/** The `dis` report of one function or of all, or undefined if there is no such function. */
export type Disassemble = (name?: string) => DisReport | undefined;

interface Placed {
  function: string;
  offset: number;
  line: number;
  spelling: string;
}

/** An instruction with no line, as many in handlers are, counts to that of the one before it. */
function placedIn({
  function: name,
  firstLine,
  instructions,
}: DisReport["functions"][number]): Placed[] {
  let line = firstLine;
  return instructions.map((one) => {
    const [own] = one.position;
    line = own ?? line;
    const spelling = own === null ? `after it ${spellingOf(one)}` : spellingOf(one);
    return { function: name, offset: one.offset, line, spelling };
  });
}

/** Those of the whole module that are on the line and read the same. */
function alike(all: Placed[], { line, spelling }: Pick<Place, "line" | "spelling">): Placed[] {
  return all.filter((one) => one.line === line && one.spelling === spelling);
}

function placeOf(all: Placed[], name: string, offset: number): Place | undefined {
  const own = all.find((one) => one.function === name && one.offset === offset);
  if (!own) return undefined;
  const others = alike(all, own);
  return { line: own.line, spelling: own.spelling, nth: others.indexOf(own), among: others.length };
}

function findByPlace(all: Placed[], place: Place): Found | undefined {
  const candidates = alike(all, place);
  const found = candidates[place.nth];
  if (!found || candidates.length !== place.among) return undefined;
  return { function: found.function, offset: found.offset, place };
}

function findByOffset(wanted: OffsetBreak, dis: Disassemble, all?: Placed[]): Found | undefined {
  const report = dis(wanted.function);
  const listing = report?.python === wanted.python ? report.functions[0] : undefined;
  if (!listing || (wanted.code && wanted.code !== fingerprint(listing, wanted.offset)))
    return undefined;
  const place = all && placeOf(all, listing.function, wanted.offset);
  return { function: listing.function, offset: wanted.offset, place };
}

/** Places are worked out only for code that has a source to edit, since they need the whole module. */
export function findBreaks(
  breaks: OffsetBreak[],
  dis: Disassemble,
  withPlaces: boolean,
): (Found | undefined)[] {
  const all = withPlaces ? dis()?.functions.flatMap(placedIn) : undefined;
  return breaks.map((one) =>
    one.place && all ? findByPlace(all, one.place) : findByOffset(one, dis, all),
  );
}
