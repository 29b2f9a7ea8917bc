// Prints the best time, in seconds, in which the WebAssembly core rewrites a file.
import { readFileSync } from "node:fs";
import { load } from "../../build/dist/index.js";

const core = await load();
const pyc = readFileSync(process.argv[2]);
const times = Array.from({ length: 15 }, () => {
  const start = performance.now();
  core.rewrite(pyc);
  return performance.now() - start;
});
console.log(Math.min(...times) / 1000);
