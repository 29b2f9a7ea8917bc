// Prints the median time, in seconds, in which the WebAssembly core rewrites a file.
// Usage: node wasm.mjs FILE ROUNDS
import { readFileSync } from "node:fs";
import { load } from "../../build/dist/index.js";

const core = await load();
const pyc = readFileSync(process.argv[2]);
const times = Array.from({ length: Number(process.argv[3]) }, () => {
  const start = performance.now();
  core.rewrite(pyc);
  return performance.now() - start;
});
console.log(times.toSorted((a, b) => a - b)[times.length >> 1] / 1000);
