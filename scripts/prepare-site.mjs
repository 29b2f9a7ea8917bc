// Copies the runtimes to build/public/, asks each for its exact version and the opening example's
// bytecode, and gathers the licences of all that the site holds beside npm's packages.
// Usage: node prepare-site.mjs CJSON_DIR EMSCRIPTEN_ROOT
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { boot, folderOf, pythons, root } from "./pyodide.mjs";

const [cjson, emscripten] = process.argv.slice(2);
const read = (path) => readFileSync(path, "utf8");
const NEEDED =
  /^(pyodide\.(mjs|asm\..*)|pyodide_py\.tar|python_stdlib\.zip|repodata\.json|pyodide-lock\.json)$/;
const site = `${root}build/public`;

async function prepare(python) {
  const { version, license } = JSON.parse(read(`${folderOf(python)}package.json`));
  const folder = `pyodide/${version}/`;
  const files = {};
  for (const name of readdirSync(folderOf(python)).filter((name) => NEEDED.test(name))) {
    cpSync(folderOf(python) + name, `${site}/${folder}${name}`);
    files[name] = statSync(folderOf(python) + name).size;
  }
  const pyodide = await boot(python);
  pyodide.runPython(read(`${root}web/src/engine/compiler.py`));
  const example = pyodide.globals
    .get("compile_source")(read(`${root}web/src/state/example.py.txt`))
    .toJs();
  const exact = pyodide.runPython("import sys; sys.version.split()[0]");
  const snapshots = "makeMemorySnapshot" in pyodide;
  return {
    exact,
    version,
    license,
    folder,
    files,
    snapshots,
    example: Buffer.from(example).toString("base64"),
  };
}

// The runtimes' packages hold no licence files, so the texts come from the system where it has them.
function licenses(runtimes) {
  const section = (title, ...paths) =>
    `== ${title} ==\n\n${paths.filter(existsSync).slice(0, 1).map(read).join("")}\n`;
  const pythonHomes = [`${emscripten}/..`, "/usr/lib"].filter(existsSync).flatMap((lib) =>
    readdirSync(lib)
      .filter((name) => name.startsWith("python3."))
      .map((name) => `${lib}/${name}/LICENSE.txt`),
  );
  const kinds = [...new Set(runtimes.map(({ license }) => license))];
  const pyodides = (kind) =>
    runtimes
      .filter(({ license }) => license === kind)
      .map(({ version }) => version)
      .join(", ");
  return [
    section("opsplit", `${root}LICENSE`),
    section("cJSON", `${cjson}/LICENSE`),
    section("Emscripten", `${emscripten}/LICENSE`),
    section("musl", `${emscripten}/system/lib/libc/musl/COPYRIGHT`),
    ...kinds.map((kind) =>
      section(
        `Pyodide ${pyodides(kind)}, unmodified: ${kind}; source at https://github.com/pyodide/pyodide`,
        `/usr/share/common-licenses/${kind}`,
      ),
    ),
    section("CPython, inside Pyodide: https://docs.python.org/3/license.html", ...pythonHomes),
  ].join("\n");
}

rmSync(site, { recursive: true, force: true });
mkdirSync(site, { recursive: true });
const runtimes = {};
for (const python of pythons) runtimes[python] = await prepare(python);
writeFileSync(`${site}/licenses.txt`, licenses(Object.values(runtimes)));
writeFileSync(`${root}build/runtimes.json`, JSON.stringify(runtimes));
