// A program written against release 1.0.0 of the package. What it printed then is in client.ts.txt.
import {
  type AboutReport,
  type Builder,
  type Crossing,
  type ExploreReport,
  type Input,
  type Instruction,
  load,
  type Opsplit,
  OpsplitError,
  type Options,
  type Piece,
  type Point,
  type Result,
  type Source,
  type SplitOptions,
  type Status,
} from "opsplit";

function build(core: Opsplit): Uint8Array {
  const f: Builder = core.builder("3.12", "f").parameter("x").line(3);
  const done = f.label();
  const real: Source = { attribute: "real", of: { local: "x" } };
  f.load("global", "max").callable().sources(real);
  f.load("global", "graph_break").callable().call(0);
  f.copy(1).jumpIf(true, done).pop().constant("0");
  return f.bind(done).call(2).return().finish();
}

const crossing = ({ way, parameter }: Crossing): string => `${way} ${parameter}`;
const piece = ({ kind, name, resume }: Piece): string =>
  `${kind} ${name}(${resume?.crossings.map(crossing) ?? ""})`;
const row = ({ offset, op, depth }: Instruction): string => `${offset} ${op} ${depth}`;

function statusOf(work: () => unknown): Status {
  try {
    work();
    return "ok";
  } catch (error) {
    if (error instanceof OpsplitError) return error.status;
    throw error;
  }
}

export async function main(assembly: Input, log: string): Promise<string[]> {
  const core = await load();
  const pyc = core.asm(assembly);
  const about: AboutReport = core.about();
  const points: Point[] = core.points(pyc, { function: "inner", with: "carry" });
  const at = points.find(({ marker }) => marker)?.offset ?? 0;
  const manner: SplitOptions = { function: "inner", with: "reenter" };
  const explored: ExploreReport = core.explore(pyc, { function: "inner" }).report;
  const flags: Options = { function: "missing" };
  const failed: Result = core.run("dis", pyc, flags);
  return [
    `versions: ${about.pythons.slice(0, 6)}`,
    `dis: ${core.dis(pyc, { function: "pieces" }).functions[0]?.instructions.map(row)}`,
    `verify: ${core.verify(core.rewrite(pyc, { passes: "all" })).length} faults`,
    `marker: ${at}`,
    `state: ${core.state(pyc, { function: "inner", at }).after?.map(({ kind }) => kind)}`,
    `split: ${core.split(pyc, manner).report.splits[0]?.pieces.map(piece)}`,
    `explore: ${explored.function} ${explored.pieces.map(piece)}`,
    `built: ${core.split(build(core)).report.splits[0]?.pieces.map(piece)}`,
    `text: ${core.text(pyc, { function: "inner" }).split("\n")[0]}`,
    `log: ${core.dis(log, { log: true }).python}`,
    `run: ${failed.status}, ${failed.output.length} bytes`,
    `thrown: ${statusOf(() => core.dis(new Uint8Array(20)))}`,
  ];
}
