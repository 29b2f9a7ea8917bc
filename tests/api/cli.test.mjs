import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import {
  command,
  core,
  corpus,
  corpusPath,
  manifest,
  OPSPLIT,
  pythons,
  root,
  scratchFolder,
} from "./support.mjs";

const folder = scratchFolder();
const opsplit = (...words) => command(OPSPLIT, words, { cwd: folder });
const written = (name) => new Uint8Array(readFileSync(`${folder}/${name}`));
const small = corpusPath("small", "3.12");

describe.each(pythons)("%s", (python) => {
  const path = corpusPath("small", python);
  const pyc = corpus("small", python);

  test("the native core and the WebAssembly one give the same", () => {
    const { stdout } = opsplit(
      "split",
      path,
      "-o",
      "split.pyc",
      "--json",
      "--with",
      "reenter",
      "--nested",
    );
    const wasm = core.split(pyc, { with: "reenter", nested: true });
    expect(JSON.parse(stdout)).toEqual(wasm.report);
    expect(written("split.pyc")).toEqual(wasm.pyc);
    expect(JSON.parse(opsplit("dis", path, "--json").stdout)).toEqual(core.dis(pyc));
    expect(JSON.parse(opsplit("points", path, "--function", "f", "--json").stdout)).toEqual(
      core.points(pyc, { function: "f" }),
    );
  });

  test("text and asm undo each other", () => {
    expect(opsplit("text", path, "-o", "small.txt").status).toBe(0);
    expect(opsplit("asm", "small.txt", "-o", "again.pyc").status).toBe(0);
    expect(core.dis(written("again.pyc"), { bytes: true })).toEqual(core.dis(pyc, { bytes: true }));
  });

  test("--line breaks on the line's last call", () => {
    const { splits } = JSON.parse(
      opsplit("split", path, "-o", "line.pyc", "--line", "17", "--json").stdout,
    );
    const calls = core
      .dis(pyc, { function: "inner" })
      .functions[0].instructions.filter(
        ({ op, position }) => /^CALL/.test(op) && position[0] === 17,
      );
    expect(splits.map(({ breaks }) => breaks)).toEqual([[calls.at(-1).offset]]);
  });

  test("the state at a point names each slot and local", () => {
    const { offset } = core.points(pyc, { function: "inner" }).find(({ marker }) => marker);
    const { after, variables } = core.state(pyc, { function: "inner", at: offset });
    expect(after.map(({ kind }) => kind)).toContain("with-exit");
    expect(after.filter(({ kind }) => kind === "null").length).toBe(python === "3.10" ? 0 : 1);
    expect(after[0].producers).toEqual([offset]);
    expect(variables).toEqual([{ name: "x", live: false, cell: false, binding: "bound" }]);
  });
});

test("dis prints instructions and both tables", () => {
  const { stdout, status } = opsplit("dis", small, "--function", "inner");
  expect(status).toBe(0);
  for (const part of [/LOAD_GLOBAL +\d+ \(NULL \+ max\)/, /Exception table/, /Line table/])
    expect(stdout).toMatch(part);
});

test("--random is repeatable, and splits every function", () => {
  const split = (seed) =>
    JSON.parse(
      opsplit("split", small, "-o", "random.pyc", "--random", seed, "--json").stdout,
    ).splits.map((one) => [one.function, one.breaks]);
  expect(split("1")).toEqual(split("1"));
  expect(split("1")).not.toEqual(split("2"));
  expect(
    split("1")
      .map(([name]) => name)
      .sort(),
  ).toEqual(["f", "f.<locals>.<lambda>", "inner", "pieces", "wrap"]);
});

test.each([
  [1, /by a call/, ["split", small, "--hand-over", "driver", "--with", "reenter"]],
  [2, /--guard/, ["split", small, "--guard", ""]],
  [1, /no instruction starts/, ["split", small, "--function", "f", "--at", "9"]],
  [1, /line 2 has no point/, ["split", small, "--line", "2"]],
  [2, /no function is named g; choose from/, ["split", small, "--function", "g"]],
  [2, /--at needs a whole number/, ["split", small, "--function", "f", "--at", "x"]],
  [2, /no pass is named 'fast'/, ["rewrite", small, "--passes", "fast"]],
  [2, /has no option --frob/, ["rewrite", small, "--frob=1"]],
  [2, /cannot read missing.pyc/, ["rewrite", "missing.pyc"]],
  [2, /not a \.pyc file/, ["rewrite", `${root}tests/programs/samples/small.py`]],
  [2, /line 1: expected `opsplit-assembly 1`/, ["asm", small]],
])("exit status %i for %s, with no output and no harm", (expected, message, words) => {
  writeFileSync(`${folder}/kept.pyc`, "precious");
  for (const output of ["kept.pyc", "never.pyc"]) {
    const { status, stdout, stderr } = opsplit(...words, "-o", output);
    expect([status, stdout]).toEqual([expected, ""]);
    expect(stderr).toMatch(message);
  }
  expect(readFileSync(`${folder}/kept.pyc`, "utf8")).toBe("precious");
  expect(existsSync(`${folder}/never.pyc`)).toBe(false);
});

test("verify names the function, offset and cause", () => {
  const pyc = Buffer.from(corpus("templates", "3.12"));
  const load = core.dis(pyc, { function: "clamp" }).functions[0].instructions;
  pyc[pyc.indexOf(Buffer.from(load.map(({ bytes }) => bytes).join(""), "hex")) + 3] = 99;
  writeFileSync(`${folder}/broken.pyc`, pyc);
  const { status, stdout } = opsplit("verify", "broken.pyc");
  expect([status, opsplit("verify", small).status]).toEqual([1, 0]);
  expect(stdout).toMatch(/^clamp, offset 2: LOAD_FAST asks for variable 99/);
});

test.each([
  ["as UTF-8", (pyc) => pyc.toString("utf8")],
  ["as Latin-1", (pyc) => pyc.toString("latin1")],
  ["with LF", (pyc) => Buffer.from(pyc.toString("latin1").replaceAll("\r\n", "\n"), "latin1")],
  ["with CRLF", (pyc) => Buffer.from(pyc.toString("latin1").replaceAll("\n", "\r\n"), "latin1")],
])("a .pyc saved %s is called mangled", (_, save) => {
  for (const python of pythons)
    expect(() => core.dis(Buffer.from(save(corpus("small", python))))).toThrow(/saved as text/);
});

test("diff exits with 0 for the same code, 1 for other code and 2 for other versions", () => {
  opsplit("split", small, "-o", "grüße.pyc");
  expect(opsplit("diff", small, small)).toMatchObject({ status: 0, stderr: "" });
  const changed = opsplit("diff", small, "grüße.pyc");
  expect(changed.status).toBe(1);
  expect(changed.stdout).toMatch(/^inner: different.*\n(.*\n)*?-> /m);
  const chosen = opsplit("diff", small, "grüße.pyc", "--function", "wrap", "--json");
  expect(chosen.status).toBe(0);
  expect(JSON.parse(chosen.stdout)).toEqual(
    core.diff(corpus("small", "3.12"), written("grüße.pyc"), { function: "wrap" }),
  );
  for (const [words, message] of [
    [[small, corpusPath("small", "3.13")], /from Python 3.12 and the new one from 3.13/],
    [[`${root}tests/programs/samples/small.py`, small], /in the old file: this is not a \.pyc/],
    [[small], /needs two files/],
  ])
    expect(opsplit("diff", ...words)).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(message),
    });
});

test("--help and --version", () => {
  expect(opsplit("--version")).toMatchObject({
    status: 0,
    stdout: `opsplit ${manifest.version}\n`,
  });
  expect(opsplit("split", "--help")).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^Usage: opsplit/),
  });
  expect(opsplit()).toMatchObject({ status: 2, stdout: "" });
});

test("assembly text of format 1 gives the code that it always gave", () => {
  const fixtures = `${root}tests/fixtures/v1/`;
  const names = readdirSync(fixtures).filter((name) => name.endsWith(".txt"));
  expect(names.length).toBe(6);
  for (const name of names) {
    const python = /3\.\d+/.exec(name)[0];
    expect(core.dis(core.asm(readFileSync(fixtures + name)), { bytes: true })).toEqual(
      core.dis(corpus("small", python), { bytes: true }),
    );
  }
  expect(() => core.asm("opsplit-assembly 2\n")).toThrow(/newer opsplit/);
});
