// Runs the Python tests inside one Pyodide, on the WebAssembly core.
// Usage: node run.mjs 3.12 [TEST-NAME-PATTERN]
import { readdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { load } from "../../build/dist/index.js";
import { boot, root } from "../../scripts/pyodide.mjs";

const [python, pattern = ""] = process.argv.slice(2);
const core = await load();
const pyodide = await boot(python);

for (const path of readdirSync(`${root}tests`, { recursive: true }).filter((path) =>
  /^(python|programs)\/.*\.(py|json)$/.test(path),
)) {
  pyodide.FS.mkdirTree(`/tests/${dirname(path)}`);
  pyodide.FS.writeFile(`/tests/${path}`, readFileSync(`${root}tests/${path}`));
}

pyodide.FS.mkdirTree("/web/src/run");
pyodide.FS.writeFile("/web/src/run/recorder.py", readFileSync(`${root}web/src/run/recorder.py`));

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
