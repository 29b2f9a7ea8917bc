// Why TorchDynamo broke, from real logs; and `dis` output as people paste it.
import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { command, core, OPSPLIT, root } from "./support.mjs";

const fixture = (path) => readFileSync(`${root}tests/fixtures/${path}`, "utf8");
const breaksOf = (text) => JSON.parse(core.run("breaks", text, { json: true }).report);
const explore = (text, options) => core.explore(text, { log: true, ...options }).report;
const TWICE = fixture("breaks/item_twice_on_a_line-2.14.log");

test.each([
  [
    "item_twice_on_a_line-2.14.log",
    [
      [3, "0/0", "resumed"],
      [5, "1/0", "resumed"],
      [5, "2/0", "resumed"],
    ],
    /Tensor\.item/,
  ],
  ["break_in_loop-2.14.log", [[6, "0/0", "skipped"]], /builtin operator/],
  ["break_in_loop-2.10.log", [[6, "0/0", "skipped"]], /builtin operator/],
  ["users_own_manager-2.10.log", [[9, "0/0", "skipped"]], /cannot properly resume/],
  [
    "break_in_helper-2.14.trace",
    [
      [4, "0/0", "resumed"],
      [4, "1/0", "resumed"],
      [4, "2/0", "resumed"],
    ],
    /builtin operator/,
  ],
])("the breaks of %s", (name, expected, reason) => {
  const { breaks } = breaksOf(fixture(`breaks/${name}`));
  expect(breaks.map(({ line, frame, outcome }) => [line, frame, outcome])).toEqual(expected);
  expect(breaks[0]).toMatchObject({
    file: `${name.split("-")[0]}.py`,
    reason: expect.stringMatching(reason),
  });
});

test("the command prints each break with its hints, and says what a log lacks", () => {
  const { stdout } = command(OPSPLIT, [
    "breaks",
    `${root}tests/fixtures/breaks/break_in_loop-2.14.log`,
  ]);
  expect(stdout).toMatch(
    /^break_in_loop.py:6: Failed.*hint: .*frame 0\/0, f: skipped \(graph break in loop\)/ms,
  );
  expect(breaksOf(TWICE.replace(/^.*__bytecode.*\n/gm, "")).advice).toMatch(
    /no bytecode.*TORCH_LOGS=bytecode/,
  );
  expect(breaksOf(fixture("logs/torch-2.14.1-python-3.13.log")).advice).toMatch(/graph_breaks/);
  expect(breaksOf(TWICE).advice).toBeNull();
});

test("two breaks on a line make a chain, and a frame has its graph and guards", () => {
  const { functions, log } = explore(TWICE);
  expect(functions.slice(1).map(({ frame }) => frame.caller)).toEqual(
    functions.slice(0, -1).map((entry) => entry.function),
  );
  expect(log.chosen.graph).toContain("l_x_.sum()");
  expect(log.chosen.guards).toContain("GUARDS");
  const recompiled =
    "[0/1] [__recompiles] Recompiling function f in m.py:2\n[0/1] [__recompiles]   size mismatch\n";
  expect(breaksOf(recompiled).frames).toMatchObject([
    { name: "f", firstLine: 2, recompile: expect.stringContaining("size mismatch") },
  ]);
});

test("Dynamo's parts have roles, and the breaking call stands beside its original", () => {
  const { original, pieces } = explore(TWICE);
  const [kept, ...others] = pieces[0].instructions.filter(({ origin }) => origin !== undefined);
  const calls = original.instructions.filter(({ op }) => op === "CALL");
  expect([kept.origin, kept.op, others]).toEqual([calls[1].offset, "CALL", []]);
  expect([...new Set(pieces[0].instructions.map(({ role }) => role))]).toEqual([
    "prefix",
    "call-graph",
    "profiler",
    "rebuild",
    undefined,
    "pass-value",
    "make-resume",
    "call-resume",
    "return-result",
  ]);
});

test("inlined listings, cells and constants of several lines give no false fault", () => {
  const spread = TWICE.replace(/^(.*\[__bytecode\] )(.*LOAD_CONST.*\(0)\)$/m, "$1$2,\n$1 more)");
  const count = (text) =>
    core.dis(text, { log: true }).functions.flatMap(({ instructions }) => instructions).length;
  expect(spread).not.toBe(TWICE);
  expect(count(spread)).toBe(count(TWICE));
  for (const name of ["inlined_call-2.14.log", "cell_and_free_variable-2.10.log"]) {
    expect(core.verify(fixture(`breaks/${name}`), { log: true })).toEqual([]);
    expect(explore(fixture(`breaks/${name}`)).log.problems).toEqual([]);
  }
});

test("a log that is cut anywhere is shown as far as it goes, with no fault", () => {
  const lines = TWICE.split("\n");
  for (let cut = 7; cut < lines.length - 60; cut += 13)
    for (const part of [lines.slice(0, cut), lines.slice(cut)])
      expect(core.verify(part.join("\n"), { log: true, python: "3.13" }), `at line ${cut}`).toEqual(
        [],
      );
});

test("a row or a frame that cannot be read is reported, and spoils no other", () => {
  const unknown = explore(TWICE.replace("STORE_FAST", "STORE_SLOW"));
  expect([
    unknown.log.problems.length,
    unknown.original.gaps.length,
    unknown.original.faults,
  ]).toEqual([1, 1, []]);
  const foreign = explore(TWICE.replace("STORE_FAST", "LOAD_METHOD"));
  expect(foreign.log.problems[0].cause).toContain("LOAD_METHOD");
  expect(foreign.functions).toHaveLength(4);
});

test("straight-line code in a log is exact Python, as far as its constants have literals", () => {
  for (const name of readdirSync(`${root}tests/fixtures/logs`).filter((one) =>
    one.endsWith(".log"),
  )) {
    const log = fixture(`logs/${name}`);
    const { functions } = core.decompile(log, { log: true });
    expect(functions.filter(({ exact }) => exact).length).toBeGreaterThan(functions.length / 2);
    for (const { reason } of functions)
      expect(reason ?? "carried").toMatch(/carried|no literal|midway|handler|does not verify/);
  }
});

test.each([
  ["adaptive_311_caches_refused", "3.11", 21],
  ["adaptive_314_rows_dropped", "3.14", 9],
  ["annotated_314_row_dropped", "3.14", 22],
  ["diff_312_not_found", "3.12", 22],
  ["quoted_314_rows_dropped", "3.14", 22],
  ["elided_314_joined", "3.14", 22, 1],
  ["midway_312_refused", "3.12", 19, 1],
  ["positions_314_columns_as_lines", "3.14", 9],
  ["version_312_read_as_314", "3.12", 6],
  ["version_315_read_as_314", "3.15", 22],
])("%s is read as %s", (name, python, rows, gaps = 0) => {
  const report = core.dis(fixture(`texts/${name}.txt`), { log: true });
  const [{ instructions, faults, gaps: found = [] }] = report.functions;
  expect([report.python, instructions.length, faults, found.length]).toEqual([
    python,
    rows,
    [],
    gaps,
  ]);
});

test("specialised names, positions, doubt, old resume names and Python 3.9", () => {
  const rowsOf = (name) =>
    core.dis(fixture(`texts/${name}.txt`), { log: true }).functions[0].instructions;
  expect(rowsOf("adaptive_314_rows_dropped")[2]).toMatchObject({
    op: "COMPARE_OP",
    specialised: "COMPARE_OP_INT",
  });
  expect(rowsOf("positions_314_columns_as_lines")[1].position).toEqual([7, 7, 7, 12]);
  expect(explore(fixture("texts/version_313_read_as_314.txt")).log.doubt).toMatch(
    /3\.13, 3\.14 and 3\.15.*offsets/,
  );
  expect(explore(fixture("texts/torch21_resume_name_cut.txt")).functions[1]).toMatchObject({
    name: "<resume in step>",
    frame: { caller: "step#1" },
  });
  for (const name of ["py39_jump_lands_elsewhere", "py39_torch20_log_false_fault"])
    expect(() => rowsOf(name)).toThrow(/before Python 3\.10/);
});
