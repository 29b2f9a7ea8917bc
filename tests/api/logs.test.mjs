// Real TORCH_LOGS=bytecode output, as it is and as people bring it.
import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { core, root } from "./support.mjs";

const folder = `${root}tests/fixtures/logs/`;
const PREFIX = /^V\d{4} .*?\[__bytecode\] ?/gm;

function framesOf(log, python) {
  const { functions } = core.explore(log, { log: true, python }).report;
  return functions.map((entry) => {
    const { original, pieces } = core.explore(log, {
      log: true,
      python,
      function: entry.function,
    }).report;
    return { name: entry.name, caller: entry.frame.caller, listings: [original, ...pieces] };
  });
}

describe.each(readdirSync(folder).filter((name) => name.endsWith(".log")))("%s", (name) => {
  const log = readFileSync(folder + name, "utf8");
  const [, python] = /python-(3\.\d+)/.exec(name);
  const frames = framesOf(log, python);

  test("its version is narrowed down, and others are refused", () => {
    const { report } = core.explore(log, { log: true });
    expect([report.python, report.log.pythons]).toEqual([python, expect.arrayContaining([python])]);
    expect(() =>
      core.explore(log, { log: true, python: python === "3.10" ? "3.12" : "3.10" }),
    ).toThrow(/^line \d+: /);
  });

  test("each frame is paired, and tied to its caller", () => {
    expect(frames.map((frame) => frame.name)).toEqual(
      [...log.matchAll(/ORIGINAL BYTECODE (\S+)/g)].map((match) => match[1]),
    );
    expect(frames.map(({ listings }) => listings.length)).toEqual(frames.map(() => 2));
    expect(frames.map(({ caller }) => caller !== null)).toEqual(
      frames.map((frame) => frame.name.startsWith("torch_dynamo_resume")),
    );
  });

  test("every instruction is read, and has a depth", () => {
    const printed = [
      ...log
        .replace(PREFIX, "")
        .matchAll(/^(?: |\d|--|>>|L\d+:)+ ([A-Z][A-Z_0-9]+)(?: +\d+.*)? *$/gm),
    ].map((match) => match[1]);
    const listings = frames.flatMap((frame) => frame.listings);
    expect(listings.flatMap(({ instructions }) => instructions.map(({ op }) => op))).toEqual(
      printed.filter((op) => op !== "EXTENDED_ARG"),
    );
    expect(listings.map(({ instructions }) => instructions[0].depth)).toEqual(
      listings.map(() => 0),
    );
  });

  // PyTorch 2.10.0 gives a re-entered with block's handler one slot too many on 3.14.
  test("the verifier finds what is wrong, and no more", () => {
    const [first] = core.verify(log, { log: true });
    expect(first?.cause).toBe(
      python === "3.14"
        ? "stack underflow: its handler keeps 3 slots, but the stack holds 2"
        : undefined,
    );
  });

  test.each([
    ["a rank", (text) => text.replace(/^(?=.)/gm, "[rank0]:")],
    ["a custom prefix", (text) => text.replace(PREFIX, "2026-01-02 03:04:05,678 torch DEBUG | ")],
    ["no prefix", (text) => text.replace(PREFIX, "")],
    [
      "other lines between",
      (text) => text.replace(/\n/g, (end, at) => (at % 7 ? end : "\nepoch 3: loss 0.25\n")),
    ],
    ["colour codes", (text) => text.replace(/^.+$/gm, "\x1b[1;32m$&\x1b[0m")],
    ["no-break spaces", (text) => text.replaceAll("  ", "\u00a0 ")],
    ["a BOM and CRLF", (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`],
  ])("with %s it reads the same", (_, change) => {
    expect(change(log)).not.toBe(log);
    expect(framesOf(change(log), python)).toEqual(frames);
  });

  test("two ranks, line by line in turn, are told apart", () => {
    const { functions } = core.explore(log.replace(/^.+\n/gm, "[rank0]:$&[rank1]:$&"), {
      log: true,
    }).report;
    expect(functions.filter(({ frame }) => frame.rank === 1).map((entry) => entry.name)).toEqual(
      frames.map((frame) => frame.name),
    );
    expect(core.verify(log.replace(/^.+\n/gm, "[rank0]:$&[rank1]:$&"), { log: true })).toHaveLength(
      2 * core.verify(log, { log: true }).length,
    );
  });
});

test("inclusive offsets and exclusive labels give exclusive ends alike", () => {
  const ranges = (text, python) =>
    core
      .dis(text, { log: true, python })
      .functions[0].exceptionTable.map(({ start, end, target }) => [start, end, target]);
  const offsets =
    " 1  0 RESUME 0\n    2 LOAD_CONST 0 (None)\n    4 RETURN_VALUE\n >> 6 RERAISE 0\nExceptionTable:\n  2 to 2 -> 6 [0]\n";
  const labels =
    " 1      RESUME 0\n    L1: LOAD_CONST 0 (None)\n    L2: RETURN_VALUE\n    L3: RERAISE 0\nExceptionTable:\n  L1 to L2 -> L3 [0]\n";
  expect([ranges(offsets, "3.11"), ranges(labels, "3.13")]).toEqual([[[2, 4, 6]], [[2, 4, 6]]]);
});
