import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { afterAll, expect } from "vitest";
import { load } from "../../build/dist/index.js";
import { root } from "../../scripts/pyodide.mjs";

export { boot, manifest, pythons, root } from "../../scripts/pyodide.mjs";

export const core = await load();
/** The sweep names a build for another system here. */
export const OPSPLIT = process.env.OPSPLIT_COMMAND ?? `${root}build/opsplit`;
export const corpusPath = (name, python) => `${root}build/corpus/${name}-${python}.pyc`;
export const corpus = (name, python) => readFileSync(corpusPath(name, python));

/** Outside the checkout, and removed after the file's tests. */
export function scratchFolder() {
  const folder = mkdtempSync(`${tmpdir()}/opsplit-`);
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export const command = (program, words, options) =>
  spawnSync(program, words, { encoding: "utf8", maxBuffer: 1 << 30, ...options });

/** Runs a program that must not fail, and gives what it prints. */
export function succeed(program, words, options) {
  const { status, stdout, stderr } = command(program, words, options);
  expect(status, `${program} ${words.join(" ")}\n${stderr}${stdout}`).toBe(0);
  return stdout;
}

/** Runs a .pyc, and gives what it prints and the repr of the expression. */
export function evaluate(pyodide, pyc, expression) {
  const hex = Buffer.from(pyc).toString("hex");
  return pyodide.runPython(`
import contextlib, io, marshal
with contextlib.redirect_stdout(io.StringIO()) as text:
    names = {"graph_break": lambda: None}
    exec(marshal.loads(bytes.fromhex("${hex}")[16:]), names)
    try: print(repr(eval(${JSON.stringify(expression)}, names)), end="")
    except Exception as error: print(type(error).__name__, "on line", error.__traceback__.tb_next.tb_next.tb_lineno, end="")
text.getvalue()`);
}
