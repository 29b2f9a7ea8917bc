// Compiles the test programs on each version into build/corpus/, for tests that have no Python:
// NAME-3.12.pyc, and NAME-3.12.log with what dis prints.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { boot, pythons, root } from "./pyodide.mjs";

const PRINT = `
import dis, io
def printed(source):
    text = io.StringIO()
    dis.dis(source, file=text)
    return text.getvalue()`;

const programs = readdirSync(`${root}tests/programs`, { recursive: true }).filter((path) =>
  /^(\w*cases|samples|texts\/scripts)\/.*\.py$/.test(path),
);
const corpus = `${root}build/corpus/`;
rmSync(corpus, { recursive: true, force: true });
mkdirSync(corpus, { recursive: true });
for (const python of pythons) {
  const pyodide = await boot(python);
  pyodide.runPython(readFileSync(`${root}web/src/engine/compiler.py`, "utf8") + PRINT);
  for (const path of programs) {
    const source = readFileSync(`${root}tests/programs/${path}`, "utf8");
    const pyc = pyodide.globals.get("compile_source")(source);
    if (typeof pyc === "string") continue; // syntax of a later version
    const stem = `${corpus}${basename(path, ".py")}-${python}`;
    writeFileSync(`${stem}.pyc`, pyc.toJs());
    writeFileSync(`${stem}.log`, pyodide.globals.get("printed")(source));
  }
}
