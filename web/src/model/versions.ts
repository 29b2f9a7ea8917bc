// Lays several versions' original instructions out side by side, by source line.
import { across, type Cell, type CodeCell, matchUp, spelling } from "./align";

/** One stretch of instructions on one line, in each version that has it. */
interface Band {
  line: number | null;
  runs: (CodeCell[] | undefined)[];
}

function runsOf(cells: CodeCell[]): CodeCell[][] {
  const runs: CodeCell[][] = [];
  for (const cell of cells) {
    const last = runs.at(-1);
    if (last?.[0]?.instruction.position[0] === cell.instruction.position[0]) last.push(cell);
    else runs.push([cell]);
  }
  return runs;
}

function addVersion(bands: Band[], cells: CodeCell[], version: number): Band[] {
  const runs = runsOf(cells);
  const lines = runs.map((run) => run[0]?.instruction.position[0] ?? null);
  const matches = matchUp(
    bands.map(({ line }) => line),
    lines,
  );
  const woven: Band[] = [];
  let next = 0;
  runs.forEach((run, index) => {
    const match = matches[index];
    while (match !== undefined && next < match) woven.push(bands[next++] as Band);
    const band =
      match === undefined ? { line: lines[index] ?? null, runs: [] } : (bands[next++] as Band);
    band.runs[version] = run;
    woven.push(band);
  });
  return woven.concat(bands.slice(next));
}

// An instruction differs unless its neighbour version has the same one on that line.
function marked({ runs }: Band, version: number): CodeCell[] {
  const run = runs[version] ?? [];
  const neighbour = runs[version ? version - 1 : 1] ?? [];
  const spell = ({ instruction }: CodeCell): string => spelling(instruction);
  const matches = matchUp(neighbour.map(spell), run.map(spell));
  return run.map((cell, index) =>
    cell.mark === "unreachable"
      ? cell
      : { ...cell, mark: matches[index] === undefined ? "differs" : "same" },
  );
}

/** Rows with one cell for each version. */
export function alignByLine(versions: CodeCell[][]): Cell[][] {
  return versions
    .reduce(addVersion, [] as Band[])
    .flatMap((band) => across(versions.map((_, version) => marked(band, version))));
}
