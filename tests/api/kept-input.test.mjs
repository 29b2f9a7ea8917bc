// The page keeps one parsed input between requests. It must answer as a fresh reading does.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { load } from "../../build/dist/index.js";
import { KeptInput } from "../../build/dist/kept-input.js";
import { root } from "../../scripts/pyodide.mjs";

const read = (path) => readFileSync(root + path);
const core = await load();
const module = await WebAssembly.compile(read("build/wasm/wasm/opsplit.wasm"));

test("a kept input answers as a fresh one, whatever was asked before", () => {
  const kept = new KeptInput(module);
  const requests = [
    ["split", { json: true }],
    ["dis", { function: "nowhere" }],
    ["explore", { function: "f", graphCall: true }],
    ["dis", { log: true }],
    ["dis", { log: true, python: "3.10" }],
    ["explore", { log: true, function: "@2" }],
    ["rewrite", {}],
    ["text", { function: "f" }],
    ["dis", { json: true }],
  ];
  const paths = ["build/corpus/small-3.12.pyc", "tests/fixtures/logs/torch-2.10.0-python-3.13.log"];
  for (const input of [...paths.map(read), "neither"]) {
    kept.keep(input);
    for (const [command, options] of [...requests, ...requests.toReversed()])
      expect(kept.run(command, options)).toEqual(core.run(command, input, options));
  }
});

test("the methods take any kind of buffer, and say so of anything else", () => {
  const bytes = new Uint8Array(read("build/corpus/small-3.12.pyc"));
  const padded = new Uint8Array([0, ...bytes]);
  for (const input of [bytes.buffer, new DataView(padded.buffer, 1)])
    expect(core.dis(input)).toEqual(core.dis(bytes));
  expect(() => core.dis(7)).toThrow(
    expect.objectContaining({ name: "OpsplitError", status: "usage" }),
  );
});
