// Reading a course, and writing a view as a lesson.
import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readCourse } from "../../web/src/lessons/course";
import { isMet, readGoal } from "../../web/src/lessons/goal";
import { lessonText } from "../../web/src/lessons/lesson-text";
import { toStored, viewFrom } from "../../web/src/state/view";

const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");
const FIXTURE = read("tests/fixtures/courses/format-1.md");
const fence = (label, text) => `\`\`\`${label}\n${text}\n\`\`\`\n`;
/** Its own text starts on line 7. */
const lessonWith = (text) => `# C\n\n## L\n${fence("python", "pass")}${text}`;

test("the fixture of format 1 is read whole", () => {
  const { title, introduction, lessons, problems } = readCourse(FIXTURE);
  expect([title, problems]).toEqual(["Bytecode in three lessons", []]);
  expect(introduction).toContain("<strong>Run</strong>");
  expect(lessons.map(({ id, line, veil }) => [id, line, veil])).toEqual([
    ["adding", 11, true],
    ["what-crosses", 35, false],
    ["edit-the-assembly", 59, true],
  ]);
  const [adding, crosses, edit] = lessons;
  expect(toStored(adding.view)).toMatchObject({
    source: "def f(a, b):\n    return a + b\n",
    python: ["3.13"],
    function: "f",
    call: "f(2, 3)",
    panel: "none",
  });
  expect(adding.parts).toMatchObject([
    { kind: "prose" },
    {
      kind: "question",
      html: "What does <code>f(2, 3)</code> give?",
      choices: [
        { html: "<code>23</code>", isRight: false, remark: expect.stringContaining("strings") },
        { html: "<code>5</code>", isRight: true, remark: "" },
      ],
    },
    { kind: "prose", html: "<p>The operation pops both, and pushes their sum.</p>\n" },
  ]);
  expect(crosses.parts[1].conditions).toEqual([
    { kind: "crosses", value: "a" },
    { kind: "source", value: "unchanged" },
  ]);
  expect(edit.view.assembly).toMatchObject([{ python: "3.12", function: "f" }]);
});

test("a file as Windows saves it is the same course", () => {
  expect(readCourse(`\uFEFF${FIXTURE.replaceAll("\n", "\r\n")}`)).toEqual(readCourse(FIXTURE));
});

test("the built-in course and the manual's example have no problems, and ids stay", () => {
  const { lessons, problems } = readCourse(read("web/src/lessons/built-in.md"));
  expect(problems).toEqual([]);
  expect(lessons.slice(0, 15).map(({ id }) => id)).toEqual([
    ...["machine", "stack", "null", "specialisation", "exceptions", "lines", "split", "python"],
    ...["branch", "with", "cells", "loops", "generators", "null-timing", "offset-index"],
  ]);
  const example = readCourse(/````markdown\n(.*?)````/s.exec(read("docs/courses.md"))[1]);
  expect([example.problems, example.lessons.length]).toEqual([[], 2]);
});

test.each([
  ["## L\n```python\n```\n", 1, "course's title"],
  ["# C\n\nprose\n", 3, "no lesson"],
  ["# C\n\n## L\n\nprose\n", 3, "no source"],
  ["# C\n```settings\nformat: 2\n```\n## L\n", 3, "format 2"],
  ["# C\n\n## L\n```python\npass\n", 4, "no closing"],
  ["# C\n\n## L\n```python\npass\n\n## M\n```python\npass\n```\n", 4, "no closing"],
  [lessonWith("# Again\n"), 7, "one title"],
  [lessonWith(fence("settings", "call: f()\npyhton: 3.12")), 9, "no setting “pyhton”"],
  [lessonWith(fence("settings", "__proto__: x")), 8, "no setting"],
  [lessonWith(fence("settings", "python: 3.12, 3.9")), 8, "no Python 3.9"],
  [lessonWith(fence("settings", "lines: two")), 8, "“lines” cannot be “two”"],
  [lessonWith(fence("settings", "with: maybe")), 8, "cannot be “maybe”"],
  [lessonWith(fence("settings", "nested: perhaps")), 8, "yes or no"],
  [lessonWith(fence("settings", "at: [{")), 8, "not JSON"],
  [lessonWith(fence("settings", "call: a\ncall: b")), 9, "twice"],
  [lessonWith(fence("settings", "just words")), 8, "name: value"],
  [lessonWith(fence("goal", "speed: 3")), 8, "cannot ask for “speed”"],
  [lessonWith(fence("goal", "instructions: few")), 8, "takes a number"],
  [lessonWith(fence("goal", "")), 7, "asks for nothing"],
  [lessonWith(fence("assembly", "x")), 7, "which function"],
  [lessonWith("Which?\n\n- [ ] a\n- [ ] b\n"), 9, "Mark the right"],
  [lessonWith("Which?\n\n- [x] a\n- b\n"), 10, "Start each choice"],
  [
    `${lessonWith(fence("settings", "id: a"))}## M\n${fence("python", "")}${fence("settings", "id: a")}`,
    10,
    "id “a”",
  ],
])("a problem names its line: %j", (text, line, words) => {
  expect(readCourse(text).problems).toEqual([{ line, message: expect.stringContaining(words) }]);
});

test("lessons of one title get different ids", () => {
  const ids = readCourse(`# C\n${"## Ünï code\n".repeat(3)}`).lessons.map(({ id }) => id);
  expect(ids).toEqual(["ünï-code", "ünï-code-2", "ünï-code-3"]);
});

test.each([
  "<script>alert(1)</script>",
  "<img src=x onerror=alert(1)>",
  "![tracker](https://example.com/x.png)",
  "![<img src=x>](https://example.com/x.png)",
  "![svg](data:image/svg+xml;base64,AAAA)",
  "![near](x.png)",
  "[a](javascript:alert(1))",
  "[a](JaVa&#115;cript:alert(1))",
  "<javascript:alert(1)>",
  "[a](data:text/html,x)",
  "[a](data:image/png;base64,AAAA)",
  "[a](#v1.AAAA)",
  "[a][b]\n\n[b]: vbscript:x",
  '```"><img src=x>\ncode\n```',
])("a stranger's markup loads and runs nothing: %s", (markup) => {
  const [line] = markup.split("\n");
  const { lessons } = readCourse(lessonWith(`${markup}\n\nAsk ${line}\n\n- [x] ${line}\n`));
  expect(JSON.stringify(lessons[0].parts)).not.toMatch(/<(img|script)|<a [^>]*href/i);
});

test("a link to the web, and an image that the course holds, are kept", () => {
  const markup = "[a](https://example.com) ![b](data:image/png;base64,AAAA)";
  expect(readCourse(lessonWith(markup)).lessons[0].parts[0].html).toBe(
    '<p><a href="https://example.com" target="_blank" rel="noopener noreferrer">a</a> <img src="data:image/png;base64,AAAA" alt="b"></p>\n',
  );
});

test("any view that is added as a lesson opens as that view", () => {
  const pieces = fc.constantFrom(
    "x = 1",
    "```",
    "````py",
    "## no",
    "\t",
    "é",
    "- [x] a",
    "\n",
    " ",
  );
  const text = fc.array(pieces).map((all) => `${all.join("")}\n`);
  const lines = fc.array(fc.nat(99), { maxLength: 3 });
  const call = fc.constantFrom("f()", "'a: b', [1]", "# no", "3");
  const edit = fc.record({
    python: fc.constant("3.12"),
    function: fc.constantFrom("f", "g"),
    text,
  });
  const stored = fc.record(
    {
      source: text,
      python: fc.subarray(["3.10", "3.12", "3.15"], { minLength: 1 }),
      function: fc.constant("f"),
      call,
      lines,
      at: fc.constant([{ python: "3.12", function: "f", offset: 4 }]),
      assembly: fc.array(edit, { maxLength: 2 }),
      passes: fc.subarray(["slices", "dead-code"]),
      nested: fc.boolean(),
      panel: fc.constantFrom("flow", "compiler"),
      selection: fc.constant({ span: [1, 1, 0, 3] }),
      pyc: fc.constant("AAAA"),
      other: fc.record({ source: text, call, lines }, { requiredKeys: ["source"] }),
    },
    { requiredKeys: ["source", "function"] },
  );
  const opening = `# C\n${fence("settings", "python: 3.11\nnested: yes\nlines: 1\npanel: fields\nveil: no")}`;
  const { defaults } = readCourse(opening);
  const roundTrip = (one) => {
    const view = viewFrom(one);
    const { lessons, problems } = readCourse(opening + lessonText("L", view, "f", defaults));
    expect([problems, lessons.length]).toEqual([[], 1]);
    expect(toStored(lessons[0].view)).toEqual(toStored(view));
  };
  fc.assert(fc.property(stored, roundTrip), { seed: 1, numRuns: 200 });
});

const ENDING = { output: "a \nb\n", result: "7", exceptions: [{ text: "KeyError: 0" }] };
const CROSSINGS = [
  { stackIndex: 0, parameter: "___stack0" },
  { stackIndex: null, parameter: "y" },
  { stackIndex: null, parameter: "a" },
];
const ATTEMPT = {
  given: viewFrom({ source: "x = 1\n" }),
  run: { transcripts: [{}, ENDING], verdict: { differing: [] } },
  outcome: {
    view: viewFrom({ source: "x = 2\n" }),
    report: {
      runnable: true,
      pieces: [{ instructions: [{ op: "NOP" }, { op: "CALL" }], resume: { crossings: CROSSINGS } }],
    },
  },
};

test.each([
  ["output", ["a", "b"], ["a"]],
  ["result", ["7"], ["77"]],
  ["raises", ["KeyError"], ["Key"]],
  ["verdict", ["agree"], ["differ"]],
  ["crosses", ["a, y"], ["a"]],
  ["uses", ["NOP CALL"], ["NOP, SWAP"]],
  ["avoids", ["SWAP"], ["SWAP, NOP"]],
  ["instructions", ["2"], ["1"]],
])("the goal “%s” is met, not met, or not known", (key, met, unmet) => {
  const goal = (values) =>
    readGoal(
      values.map((value) => ({ key, value, line: 1 })),
      [],
    )[0];
  expect([
    isMet(goal(met), ATTEMPT),
    isMet(goal(unmet), ATTEMPT),
    isMet(goal(met), { given: ATTEMPT.given }),
  ]).toEqual([true, false, undefined]);
});

test("a changed source fails the goal that forbids it", () => {
  const condition = { kind: "source", value: "unchanged" };
  expect(isMet(condition, ATTEMPT)).toBe(false);
  expect(isMet(condition, { ...ATTEMPT, given: ATTEMPT.outcome.view })).toBe(true);
});
