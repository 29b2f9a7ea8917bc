// Lays one listing of several versions out side by side, by source line, and marks what differs.
import type { Instruction, Listing } from "../../../wasm/report";
import { across, type Cell, spelling } from "./cells";
import { matchUp, runsOf } from "./search";

/** One stretch of rows that belong together, in each version that has it. */
interface Band {
  key: string;
  runs: (Cell[] | undefined)[];
}

function bandKey(cell: Cell): string {
  if (cell.kind === "code") return `${cell.piece} line ${cell.instruction.position[0]}`;
  if (cell.kind === "fold") return cell.key;
  return cell.kind === "heading" ? `part ${cell.piece}` : cell.kind;
}

function addVersion(bands: Band[], cells: Cell[], version: number): Band[] {
  const runs = runsOf(cells, (last, cell) => bandKey(last) === bandKey(cell));
  const keys = runs.map((run) => bandKey(run[0] as Cell));
  const matches = matchUp(
    bands.map(({ key }) => key),
    keys,
  );
  const woven: Band[] = [];
  let next = 0;
  runs.forEach((run, index) => {
    const match = matches[index];
    while (match !== undefined && next < match) woven.push(bands[next++] as Band);
    const band =
      match === undefined ? { key: keys[index] ?? "", runs: [] } : (bands[next++] as Band);
    band.runs[version] = run;
    woven.push(band);
  });
  return woven.concat(bands.slice(next));
}

/** Rows with one cell for each version. */
export function alignByLine(versions: Cell[][]): Cell[][] {
  return versions
    .reduce(addVersion, [] as Band[])
    .flatMap(({ runs }) => across(versions.map((_, version) => runs[version] ?? [])));
}

/** Marks each unchanged instruction that the neighbour has nowhere on the same source line. */
export function markedAgainst(neighbour: Listing[], cells: Cell[]): Cell[] {
  const key = (one: Instruction): string => `${one.position[0]} ${spelling(one)}`;
  const present = new Set(neighbour.flatMap(({ instructions }) => instructions.map(key)));
  return cells.map((cell) =>
    cell.kind === "code" && cell.mark === "same" && !present.has(key(cell.instruction))
      ? { ...cell, mark: "differs" }
      : cell,
  );
}
