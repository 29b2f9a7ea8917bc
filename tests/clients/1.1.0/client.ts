// A program written against what release 1.1.0 added to the package. What it printed then is in
// client.ts.txt.
import {
  type BreaksReport,
  type DecompileReport,
  type Input,
  load,
  type SplitOptions,
} from "opsplit";

export async function main(assembly: Input, log: string): Promise<string[]> {
  const core = await load();
  const pyc = core.asm(assembly);
  const texts: DecompileReport = core.decompile(pyc, { function: "wrap" });
  const run: BreaksReport = core.breaks(log);
  const manners: SplitOptions[] = [{ handOver: "driver" }, { like: "torch-2.14" }];
  const kindsOf = (manner: SplitOptions): string[] | undefined =>
    core
      .split(pyc, { function: "inner", ...manner })
      .report.splits[0]?.pieces.map(({ kind }) => kind);
  return [
    `releases: ${core
      .about()
      .releases.map(({ name }) => name)
      .slice(0, 2)}`,
    `decompile: ${texts.functions.map(({ exact, text }) => `${exact} ${JSON.stringify(text)}`)}`,
    `breaks: ${run.breaks.map(({ line, outcome }) => `${line} ${outcome}`)}`,
    `frames: ${run.frames.map(({ id, name }) => `${id} ${name}`)}`,
    ...manners.map((manner) => `split: ${[...new Set(kindsOf(manner))]}`),
    `points: ${core.points(pyc, { function: "pieces", handOver: "driver" }).length}`,
  ];
}
