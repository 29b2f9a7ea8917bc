// Programs written against each release still build, and print what they printed then.
// The files in tests/clients are a record of those releases: mend the product, never them.
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { main as readJson } from "../clients/1.0.0/json-client.mjs";
import { main as readNewerJson } from "../clients/1.1.0/json-client.mjs";
import { boot, command, evaluate, OPSPLIT, root, scratchFolder, succeed } from "./support.mjs";

const folder = scratchFolder();
const clients = `${root}tests/clients/1.0.0`;
const assemblyPath = `${root}tests/fixtures/v1/small-3.12.txt`;
const assembly = readFileSync(assemblyPath, "utf8");
const log = readFileSync(`${root}tests/fixtures/logs/torch-2.10.0-python-3.12.log`, "utf8");
const linesOf = (text) => text.trimEnd().split("\n");
const printedThen = (client, release = "1.0.0") =>
  linesOf(readFileSync(`${root}tests/clients/${release}/${client}.txt`, "utf8"));
const breaksPath = (name) => `${root}tests/fixtures/breaks/${name}.log`;
const logsOfBreaks = ["inlined_call-2.14", "break_in_loop-2.10"].map((name) =>
  readFileSync(breaksPath(name), "utf8"),
);

test("the C client runs on today's library, with its own header and with today's", async () => {
  const library = `${root}build/native`;
  const python = await boot("3.12");
  for (const headers of [clients, `${root}core/include`]) {
    const compile = ["-std=c11", "-Wall", "-Werror", `-I${headers}`, `${clients}/client.c`];
    succeed("cc", [...compile, `-L${library}`, "-lopsplit", "-o", `${folder}/client`]);
    const { stdout, stderr: pyc } = command(`${folder}/client`, [assemblyPath], {
      env: { LD_LIBRARY_PATH: library },
      encoding: "buffer",
    });
    expect(linesOf(String(stdout))).toEqual(printedThen("client.c"));
    expect(evaluate(python, pyc, "f((3j, 'b'))")).toBe(
      "in\nout\n[None, 3, 'from a cell', [3.0, 'b']]",
    );
  }
});

test("the C client calls every function of its header", () => {
  const functionsIn = (file) =>
    new Set(readFileSync(`${clients}/${file}`, "utf8").match(/opsplit_\w+(?=\()/g));
  expect(functionsIn("client.c")).toEqual(functionsIn("opsplit.h"));
});

test("the C client of 1.1.0 runs on today's library", () => {
  const library = `${root}build/native`;
  const source = `${root}tests/clients/1.1.0/client.c`;
  succeed("cc", [`-I${clients}`, source, `-L${library}`, "-lopsplit", "-o", `${folder}/newer`]);
  const printed = succeed(`${folder}/newer`, [assemblyPath, breaksPath("inlined_call-2.14")], {
    env: { LD_LIBRARY_PATH: library },
  });
  expect(linesOf(printed)).toEqual(printedThen("client.c", "1.1.0"));
});

test.each([
  ["1.0.0", log],
  ["1.1.0", logsOfBreaks[0]],
])("the JavaScript client of %s passes today's types, and runs", async (release, itsLog) => {
  const cwd = `${folder}/${release}`;
  mkdirSync(`${cwd}/node_modules`, { recursive: true });
  symlinkSync(root, `${cwd}/node_modules/opsplit`);
  writeFileSync(`${cwd}/package.json`, '{"type": "module"}');
  cpSync(`${root}tests/clients/${release}/client.ts`, `${cwd}/client.ts`);
  const flags = ["--strict", "--module", "nodenext", "client.ts"];
  succeed(`${root}node_modules/.bin/tsc`, flags, { cwd });
  const { main } = await import(`${cwd}/client.js`);
  expect(await main(assembly, itsLog)).toEqual(printedThen("client.ts", release));
});

test.each([
  ["1.0.0", readJson, log],
  ["1.1.0", readNewerJson, logsOfBreaks],
])("the JSON client of %s finds every key that it knew, with its type", (release, read, logs) => {
  const now = read(OPSPLIT, assembly, logs);
  const lost = printedThen("json-client.mjs", release).filter((fact) => !now.includes(fact));
  expect(lost).toEqual([]);
});
