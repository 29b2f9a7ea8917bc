// Programs written against release 1.0.0 still build, and print what they printed then.
// The files in tests/clients are a record of that release: mend the product, never them.
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { main as readJson } from "../clients/1.0.0/json-client.mjs";
import { boot, command, evaluate, OPSPLIT, root, scratchFolder, succeed } from "./support.mjs";

const folder = scratchFolder();
const clients = `${root}tests/clients/1.0.0`;
const assemblyPath = `${root}tests/fixtures/v1/small-3.12.txt`;
const assembly = readFileSync(assemblyPath, "utf8");
const log = readFileSync(`${root}tests/fixtures/logs/torch-2.10.0-python-3.12.log`, "utf8");
const linesOf = (text) => text.trimEnd().split("\n");
const printedThen = (client) => linesOf(readFileSync(`${clients}/${client}.txt`, "utf8"));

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

test("the JavaScript client passes today's types, and runs", async () => {
  mkdirSync(`${folder}/node_modules`);
  symlinkSync(root, `${folder}/node_modules/opsplit`);
  writeFileSync(`${folder}/package.json`, '{"type": "module"}');
  cpSync(`${clients}/client.ts`, `${folder}/client.ts`);
  const flags = ["--strict", "--module", "nodenext", "client.ts"];
  succeed(`${root}node_modules/.bin/tsc`, flags, { cwd: folder });
  const { main } = await import(`${folder}/client.js`);
  expect(await main(assembly, log)).toEqual(printedThen("client.ts"));
});

test("the JSON client finds every key that it knew, with the same type", () => {
  const now = readJson(OPSPLIT, assembly, log);
  expect(printedThen("json-client.mjs").filter((fact) => !now.includes(fact))).toEqual([]);
});
