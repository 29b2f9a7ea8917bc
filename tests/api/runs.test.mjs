// What became of a torch.compile run. The fixtures are real PyTorch's, and their fates are what
// Dynamo itself returned or raised: see tests/torch/record_runs.py.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { command, core, OPSPLIT, root, scratchFolder } from "./support.mjs";

const folder = `${root}tests/fixtures/runs/`;
const fixture = (name) => readFileSync(folder + name, name.endsWith("capture") ? null : "utf8");
const run = (input, options) => core.run("breaks", input, { json: true, ...options });
const read = (input) => JSON.parse(run(input).report);
const fatesOf = (input) =>
  read(input)
    .frames.map(({ name, fate }) => `${name}=${fate}`)
    .join(" ");
const placesOf = (sites) => sites.map(({ file, line }) => `${file.split("/").at(-1)}:${line}`);
const scratch = scratchFolder();
const TRUE_FATES = JSON.parse(fixture("fates.json"));
const PREFIX = /^[VIWE]\d{4} \S+ \d+ \S+\](?: \[[\d/_!]+\])?(?: \[__\w+\])? ?/gm;

// The text does not say, or says what is no longer so. docs/logs.md explains each kind.
const LAST_IS_UNKNOWN = [
  "error_on_graph_break-2.10.trace",
  "fullgraph-2.10.trace",
  "in_library-2.10.log",
  "skip_frame-2.10.log",
];
const CAUGHT_LOOKS_SKIPPED = ["caught-2.10.log", "caught-2.10.trace", "caught-2.14.log"];

function expectedFates(file) {
  const truth = TRUE_FATES[file.replace(/\.\w+$/, "")];
  if (LAST_IS_UNKNOWN.includes(file)) return truth.replace(/\w+$/, "unknown");
  return CAUGHT_LOOKS_SKIPPED.includes(file) ? truth.replace("stopped", "skipped") : truth;
}

describe("fates", () => {
  const texts = Object.keys(TRUE_FATES).flatMap((name) => [`${name}.log`, `${name}.trace`]);
  const captures = ["branches-2.10", "skips-2.10", "in_library-2.14", "error_on_graph_break-2.14"];

  test.each([...texts, ...captures.map((name) => `${name}.capture`)])("of %s", (file) => {
    expect(fatesOf(fixture(file))).toBe(expectedFates(file));
  });

  test.each(
    Object.keys(TRUE_FATES).filter((name) => name.endsWith("2.14") && !/caught/.test(name)),
  )("the log and the trace of %s have the same sites", (name) => {
    const [log, trace] = [`${name}.log`, `${name}.trace`].map((file) =>
      read(fixture(file)).sites.map(({ file, line, reason, count, effect }) => [
        file,
        line,
        reason,
        count,
        effect,
      ]),
    );
    expect(trace).toEqual(log);
  });

  test.each(["branches-2.10.log", "skips-2.14.log", "skips-2.10.trace", "reset_between-2.10.log"])(
    "%s, cut short anywhere, gives no frame a wrong fate",
    (file) => {
      const truth = expectedFates(file).split(" ");
      const lines = fixture(file).split(/(?<=\n)/);
      for (let cut = 6; cut < lines.length; cut += 1 + (lines.length > 500) * 6)
        read(lines.slice(0, cut).join("")).frames.forEach(({ fate }, nth) => {
          expect([truth[nth].split("=")[1], "unknown"], `at line ${cut}`).toContain(fate);
        });
    },
  );

  test("a break that was an error is a site, and gets no advice", () => {
    expect(read(fixture("fullgraph-2.14.log"))).toMatchObject({
      sites: [{ file: "fullgraph.py", line: 6, effect: "stopped", text: 'print(end="")' }],
      notCompiled: [{ name: "f", fate: "stopped", site: 0 }],
      advice: null,
    });
  });

  test("a failure names what the backend raised, with a trace's escapes decoded", () => {
    for (const file of ["backend_raises-2.10.log", "backend_raises-2.10.trace"])
      expect(read(fixture(file)).frames[0].cause).toBe(
        `BackendCompilerFailed: backend='broken' raised: RuntimeError: no "compiler"\\x09here`,
      );
  });

  test("a trace that cannot tell a skip from a stop says so", () => {
    expect(read(fixture("fullgraph-2.10.trace"))).toMatchObject({
      notCompiled: [{ name: "f", fate: "unknown" }],
      advice: expect.stringContaining("does not say whether"),
    });
  });
});

describe("ids that start again", () => {
  const owners = (input) => {
    const { breaks, frames } = read(input);
    return breaks.map(({ line, function: owner }) => [
      line,
      frames.find((frame) => frame.function === owner).run,
    ]);
  };
  const breaksOnly = (text) => text.replace(/^(?!.*__graph_breaks).*\n/gm, "");

  test.each(["2.10", "2.14"])("after a reset, on %s", (release) => {
    const log = fixture(`reset_between-${release}.log`);
    for (const input of [log, breaksOnly(log), fixture(`reset_between-${release}.trace`)])
      expect(owners(input)).toEqual([
        [7, 0],
        [14, 1],
      ]);
  });

  test("in runs that were appended to one file", () => {
    const names = ["skips-2.14", "recompile_limit-2.10", "skips-2.14", "fullgraph-2.14"];
    for (const kind of ["log", "trace"]) {
      const text = names.map((name) => fixture(`${name}.${kind}`)).join("");
      expect(fatesOf(text)).toBe(names.map((name) => TRUE_FATES[name]).join(" "));
    }
  });

  test("but not those of compiled autograd", () => {
    const { frames, runs } = read(fixture("compiled_autograd-2.14.log"));
    expect([frames[1].id, runs]).toEqual(["!0/1/0", 1]);
    expect(read(fixture("compiled_autograd-2.14.trace")).frames[1].id).toBe("!0/1/0");
  });
});

describe("by cause", () => {
  test("places come once each, by what they cost", () => {
    const { sites, notCompiled, headline } = read(fixture("skips-2.10.capture"));
    expect(sites.map(({ line, count, effect, reason }) => [line, count, effect, reason])).toEqual([
      [13, 2, "skipped", "Data-dependent branching"],
      [21, 1, "skipped", "Failed to trace builtin operator"],
      [40, 1, "skipped", "Failed to trace builtin operator"],
      [31, 1, "rest-skipped", "Failed to trace builtin operator"],
    ]);
    expect(notCompiled.map(({ name, cause }) => [name, cause])).toEqual([
      ["in_loop", "graph break in loop"],
      ["in_try", "Failed to trace builtin operator"],
      ["in_manager", "Graph break under GenericContextWrappingVariable"],
    ]);
    expect(headline).toBe("5 breaks at 4 places, 3 graphs; 3 functions not compiled");
  });

  test.each(["log", "trace", "capture"])("a %s names the user's line under a library's", (kind) => {
    const { sites } = read(fixture(`in_library-2.14.${kind}`));
    expect(sites.map(({ userLine }) => userLine?.line)).toEqual([6, 6, undefined]);
    expect(sites[0].stack.at(-1)).toMatchObject({ file: sites[0].file, line: sites[0].line });
  });

  test.each(["2.10.log", "2.10.trace", "2.14.log", "2.14.trace"])("recompiles in %s", (ending) => {
    expect(read(fixture(`recompile_limit-${ending}`)).recompiles).toMatchObject([
      { name: "f", guard: "text == …", example: "text == 'aaaaaaa'", count: 8 },
    ]);
  });

  test.each(["log", "capture"])("each compilation in a %s has its resume frames", (kind) => {
    const { frames } = read(fixture(`branches-2.10.${kind}`));
    const idOf = (name) => frames.find((frame) => frame.function === name).id;
    for (const { resumes } of frames.filter(({ name }) => name === "größe"))
      expect(resumes.map(({ branch, frames }) => [branch, frames.map(idOf)])).toEqual([
        [true, ["1/0", "1/1", "1/2"]],
        [false, ["2/0"]],
      ]);
    expect(idOf(frames.at(-1).caller)).toBe("0/2");
  });

  test("any frame of a trace can be chosen", () => {
    const trace = fixture("branches-2.14.trace");
    for (const frame of read(trace).frames) {
      const { report } = core.explore(trace, { log: true, function: frame.function });
      expect(report.function).toBe(frame.function);
      expect(report.log.chosen.graph).toContain("class GraphModule");
    }
  });

  test("the command opens with what was not compiled, and then the places", () => {
    const { stdout } = command(OPSPLIT, ["breaks", `${folder}in_library-2.14.log`]);
    expect(stdout).toMatch(
      /^3 breaks at 3 places.*\nNot compiled\n {2}step .*\nPlaces.*reached from in_library.py:6.*\nFrames\n/s,
    );
  });
});

describe("logs as people have them", () => {
  const expected = JSON.parse(readFileSync(`${root}tests/fixtures/pasted/expected.json`));
  const pasted = (name) => readFileSync(`${root}tests/fixtures/pasted/${name}`, "utf8");

  test.each(Object.entries(expected))("%s", (name, { sites, frames }) => {
    for (const text of [pasted(name), pasted(name).replace(/^(?=.)/gm, "web_1  | ")]) {
      const report = read(text);
      expect(report.sites.map(({ file, line, reason }) => [file, line, reason])).toEqual(
        sites.map(([file, line, words]) => [file, line, expect.stringContaining(words)]),
      );
      if (frames)
        expect([...new Set(report.frames.map(({ name, fate }) => `${name}=${fate}`))]).toEqual(
          frames.map((pair) => pair.join("=")),
        );
    }
  });

  const bare = (text) => text.replace(PREFIX, "");
  const firstLinesOnly = (text) =>
    bare(text).replace(
      /^(?=Graph break in|ORIG|MODI|WON|Recompiling|torch._dynamo hit)/gm,
      "DEBUG:t:",
    );
  const CHANGES = [
    ["no prefixes", bare],
    ["TORCH_LOGS_FORMAT", firstLinesOnly],
    ["another program's prefixes", (text) => text.replace(/^/gm, "(Worker pid=71) ")],
    ["times and no prefixes", (text) => bare(text).replace(/^/gm, (_, at) => `10:${at}Z `)],
    ["a rank and no prefixes", (text) => bare(text).replace(/^/gm, "[rank1]: ")],
    ["a program's own counts", (text) => text.replace(/^V.*ORIGINAL/gm, "step [3/10]\n$&")],
    ["a BOM and CRLF", (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`],
  ];
  const essence = (text) => {
    const { sites, frames, recompiles } = read(text);
    return {
      sites: sites.map(({ line, reason, hints, text, count }) => [
        line,
        reason,
        hints,
        text,
        count,
      ]),
      frames: frames.map(({ name, fate, cause }) => [name, fate, cause]),
      recompiles: recompiles.map(({ guard, count }) => [guard, count]),
    };
  };

  test.each(CHANGES)("with %s, every log says the same", (_, change) => {
    for (const name of Object.keys(TRUE_FATES)) {
      const log = fixture(`${name}.log`);
      expect(essence(change(log)), name).toEqual(essence(log));
    }
  });

  test("with no TORCH_LOGS, the warnings and the traceback still tell", () => {
    const unasked = (name) => fixture(`${name}.log`).replace(/^V.*\n/gm, "");
    expect(fatesOf(unasked("recompile_limit-2.14"))).toBe("f=limit");
    expect(fatesOf(unasked("limit_with_fullgraph-2.14"))).toBe("f=limit");
    expect(fatesOf(unasked("backend_fails-2.10"))).toBe("f=failed");
    expect(fatesOf(unasked("fullgraph-2.10"))).toBe("f=stopped");
    const inNotebook = unasked("fullgraph-2.10").replace("torch._dynamo.exc.", "");
    expect(placesOf(read(inNotebook).sites)).toEqual(["fullgraph.py:6"]);
  });

  test("the lines that a traceback leaves out are no gap in the listing before it", () => {
    const log = bare(fixture("reset_between-2.10.log"));
    const text = `${log}Traceback (most recent call last):\n    ...<4 lines>...\n`;
    expect(core.dis(text, { log: true })).toEqual(core.dis(log, { log: true }));
  });

  test("ranks whose lines interleave keep their own fates and reasons", () => {
    const log = fixture("skips-2.14.log");
    const { frames, sites, breaks, ranks } = read(log.replace(/^.*\n/gm, "[rank0]:$&[rank1]:$&"));
    for (const rank of ranks)
      expect(frames.filter((one) => one.rank === rank).map(({ fate }) => fate)).toEqual(
        read(log).frames.map(({ fate }) => fate),
      );
    expect(sites.map(({ reason, count, ranks }) => [reason, count / 2, ranks])).toEqual(
      read(log).sites.map(({ reason, count }) => [reason, count, [0, 1]]),
    );
    expect(breaks.slice(0, 2).map(({ rank }) => rank)).toEqual([0, 1]);
  });

  test("a trace's folder has a file for each rank", () => {
    const traces = `${scratch}/trace`;
    mkdirSync(traces);
    for (const rank of [0, 1])
      writeFileSync(
        `${traces}/dedicated_log_torch_trace_rank_${rank}_x.log`,
        fixture("skips-2.14.trace")
          .replaceAll('"frame_id"', `"rank": ${rank}, "frame_id"`)
          .replace(/^(V\S+ \S+) \d+/gm, "$1 7"),
      );
    const report = JSON.parse(command(OPSPLIT, ["breaks", traces, "--json"]).stdout);
    expect([report.ranks, report.runs, report.frames.length]).toEqual([[0, 1], 1, 14]);
  });

  test("UTF-16 is named", () => {
    for (const mark of ["\uFEFF", ""])
      expect(() => core.breaks(Buffer.from(mark + fixture("skips-2.14.log"), "utf16le"))).toThrow(
        /UTF-16/,
      );
  });
});

describe("against an earlier run", () => {
  const log = fixture("skips-2.14.log");
  const moved = (text) =>
    text.replace(/(skips\.py(?::|", line | line ))(\d+)/g, (_, at, line) => at + (+line + 8));
  const without = (id) => log.replace(new RegExp(`^.*\\[${id}/0\\].*\n`, "gm"), "");
  const compared = (now, against) => {
    const { status, report } = run(now, { against });
    const { added, gone, noLongerCompiled } = JSON.parse(report);
    return [status, placesOf(added), placesOf(gone), noLongerCompiled.map(({ name }) => name)];
  };
  const SAME = ["ok", [], [], []];

  test.each([
    ["a log", log],
    ["a trace", fixture("skips-2.14.trace")],
    ["a report", run(log).report],
    ["a run in another folder", log.replaceAll("skips.py", "/ci/17/skips.py")],
  ])("%s is the same, also when lines have moved", (_, earlier) => {
    expect(compared(log, earlier)).toEqual(SAME);
    expect(compared(moved(log), earlier)).toEqual(SAME);
  });

  test("of several places that look alike, the right one is added or gone", () => {
    expect(compared(moved(log), without(2))).toEqual(["refused", ["skips.py:29"], [], ["in_try"]]);
    expect(compared(moved(without(4)), log)).toEqual(["ok", [], ["skips.py:40"], []]);
  });

  test("a function that is no longer compiled fails, though no place is new", () => {
    const limited = fixture("recompile_limit-2.14.log");
    const before = limited.replace(/^.*\[0\/8\].*\n/gm, "");
    expect(compared(limited, before)).toEqual(["refused", [], [], ["f"]]);
    expect(compared(before, limited)).toEqual(SAME);
  });

  test("so does one that is now skipped without a word", () => {
    const before = fixture("reset_between-2.14.log").replaceAll("reset_between", "skip_frame");
    const now = fixture("skip_frame-2.10.trace");
    expect(compared(now, before).at(-1)).toEqual(["f"]);
    expect(compared(now, now)).toEqual(SAME);
  });

  test("a log that says less of the same run changes nothing", () => {
    for (const full of [log, fixture("skips-2.10.log")]) {
      const breaksOnly = full.replace(/^(?!.*__graph_breaks).*\n/gm, "");
      expect([compared(full, breaksOnly), compared(breaksOnly, full)]).toEqual([SAME, SAME]);
    }
  });

  test("an empty log is a run without breaks", () => {
    expect(compared("", log)[2]).toHaveLength(4);
    expect(compared(log, "\n")[1]).toHaveLength(4);
  });

  test("the command's status can gate CI, and bad input is another", () => {
    const status = (now, against) => {
      writeFileSync(`${scratch}/new.log`, now);
      writeFileSync(`${scratch}/old.log`, against);
      return command(OPSPLIT, ["breaks", `${scratch}/new.log`, "--against", `${scratch}/old.log`]);
    };
    expect(status(without(2), log)).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/^0 places added, 1 gone/),
    });
    expect(status(log, without(2))).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/Added\nskips.py:21/),
    });
    expect(status(log, '{"a": 1}')).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/--against.*not a report/),
    });
  });
});
