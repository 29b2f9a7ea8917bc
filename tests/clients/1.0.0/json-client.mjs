// A program that reads the command line's JSON, written against release 1.0.0. It lists each
// command's exit status, and each key with its type. What it listed then is in json-client.mjs.txt.
import { spawnSync } from "node:child_process";

const ON_A_PYC = [
  "about",
  "dis - --json --bytes",
  "verify - --json",
  "points - --function inner --with reenter --passes unfuse --json",
  "state - --function inner --at 58",
  "split - -o /dev/null --json",
  "split - -o /dev/null --json --nested --graph-call --skip-marker 99",
  "split - -o /dev/null --json --function f --line 23 --guard print --around wrap",
  "split - -o /dev/null --json --random 1",
  "split - -o /dev/null --json --at inner:1",
  "explore - --function inner --with reenter --bytes",
  "explore - --function inner --assembly nonsense",
];
const ON_A_LOG = ["dis - --log --python 3.12 --json", "verify - --log --json", "explore - --log"];

function* keysOf(value, path) {
  if (Array.isArray(value)) for (const item of value) yield* keysOf(item, `${path}[]`);
  else if (value === null) return;
  else if (typeof value !== "object") yield `${path} ${typeof value}`;
  else if (path === ".glossary") yield `${path} object`;
  else for (const [key, item] of Object.entries(value)) yield* keysOf(item, `${path}.${key}`);
}

function* factsOf(program, line, input) {
  const { status, stdout } = spawnSync(program, line.split(" "), { input, encoding: "utf8" });
  yield `${line}: exit status ${status}`;
  for (const key of keysOf(JSON.parse(stdout || "null"), "")) yield `${line.split(" ")[0]} ${key}`;
}

export function main(program, assembly, log) {
  const pyc = spawnSync(program, ["asm", "-", "-o", "-"], { input: assembly }).stdout;
  const facts = [
    ...ON_A_PYC.flatMap((line) => [...factsOf(program, line, pyc)]),
    ...ON_A_LOG.flatMap((line) => [...factsOf(program, line, log)]),
  ];
  return [...new Set(facts)].sort();
}
