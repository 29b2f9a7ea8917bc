// Runs the Python tests inside one Pyodide, on the WebAssembly core.
// Usage: node run.mjs 3.12 [TEST-NAME-PATTERN]
import { readdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { load } from "../../build/dist/index.js";
import { boot, root } from "../../scripts/pyodide.mjs";

const [python, pattern = ""] = process.argv.slice(2);
const core = await load();
const pyodide = await boot(python);

/** Copies the files of a folder whose paths match. */
function copyIn(folder, wanted) {
  for (const path of readdirSync(root + folder, { recursive: true })) {
    if (!wanted.test(path)) continue;
    pyodide.FS.mkdirTree(`/${folder}/${dirname(path)}`);
    pyodide.FS.writeFile(`/${folder}/${path}`, readFileSync(`${root}${folder}/${path}`));
  }
}

copyIn("tests", /^(python|programs)\/.*\.(py|json|txt)$/);
copyIn("web/src", /\.py$/);

const STATUSES = ["ok", "refused", "fault", "usage", "bad-input", "limit", "no-memory"];
pyodide.registerJsModule("opsplit_host", {
  run(command, input, pairs) {
    const options = {};
    for (const [name, value] of JSON.parse(pairs))
      options[name] = [...(options[name] ?? []), value ?? true];
    if (command === "diff") {
      const report = core.diff(...input, options);
      return [Number(report.verdict === "different"), "", new Uint8Array(), JSON.stringify(report)];
    }
    const { status, message, output, report } = core.run(command, input, options);
    return [STATUSES.indexOf(status), message, output, report];
  },
});

const passed = pyodide.runPython(`
import os, sys
os.environ["OPSPLIT_SWEEP"] = ${JSON.stringify(process.env.OPSPLIT_SWEEP ?? "")}
sys.path.insert(0, "/tests/python")
import main
main.run(${JSON.stringify(pattern)})`);
process.exitCode = passed ? 0 : 1;
