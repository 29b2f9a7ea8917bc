// A program that reads the JSON which release 1.1.0 added to. It lists each command's exit status,
// and each key with its type. What it listed then is in json-client.mjs.txt.
import { spawnSync } from "node:child_process";

const ON_A_PYC = [
  "about",
  "decompile - --json",
  "decompile - --function inner --json",
  "dis - --json --python 3.13",
  "points - --function pieces --hand-over driver --json",
  "points - --function inner --like torch-2.14 --json",
  "split - -o /dev/null --json --hand-over driver",
  "split - -o /dev/null --json --like torch-2.10",
  "split - -o /dev/null --json --function pieces --random 1",
  "explore - --function inner --hand-over driver --passes slices",
  "explore - --function inner --like torch-2.14",
];
const ON_A_LOG = [
  "breaks - --json",
  "decompile - --log --json",
  "dis - --log --json",
  "explore - --log",
];

function keysOf(value, path) {
  if (value === null) return [];
  if (Array.isArray(value)) return value.flatMap((item) => keysOf(item, `${path}[]`));
  if (typeof value !== "object" || path === ".glossary") return [`${path} ${typeof value}`];
  return Object.entries(value).flatMap(([key, item]) => keysOf(item, `${path}.${key}`));
}

export function main(program, assembly, logs) {
  const pyc = spawnSync(program, ["asm", "-", "-o", "-"], { input: assembly }).stdout;
  const requests = [
    ...ON_A_PYC.map((line) => [line, pyc]),
    ...logs.flatMap((log) => ON_A_LOG.map((line) => [line, log])),
  ];
  const facts = requests.flatMap(([line, input]) => {
    const words = line.split(" ");
    const { status, stdout } = spawnSync(program, words, { input, maxBuffer: 1 << 28 });
    const keys = keysOf(JSON.parse(String(stdout) || "null"), "");
    return [`${line}: exit status ${status}`, ...keys.map((key) => `${words[0]} ${key}`)];
  });
  return [...new Set(facts)].sort();
}
