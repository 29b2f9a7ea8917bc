// Builds `def f(x): return max(x, graph_break() or 0)`, splits it, and prints what crosses.
import { load } from "opsplit";

const core = await load();
const f = core.builder("3.13", "f").parameter("x");
const done = f.label();
f.load("global", "max").callable().load("local", "x");
f.load("global", "graph_break").callable().call(0);
f.copy(1).jumpIf(true, done).pop().constant("0");
f.bind(done).call(2).return();

const { report } = core.split(f.finish());
for (const { name, resume } of report.splits[0].pieces) {
  console.log(name);
  for (const { what, parameter } of resume?.crossings ?? [])
    console.log(`  ${what}: ${parameter ?? "pushed again"}`);
}
