// Where breaks and switched-off markers are after particular edits.
import { moveLineDown, undo } from "@codemirror/commands";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { wrappedInFunction } from "../../web/src/state/fixes";
import { viewFrom } from "../../web/src/state/view";
import { Visitor, Window, wait } from "./visitor.mjs";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

async function editing(stored) {
  const window = await new Window(new Visitor()).load({ given: viewFrom(stored) });
  return { window, doc: window.workspace.main, typist: window.typist(window.workspace.main) };
}

const SOURCE = "def f(x):\n    a = g(x)  # why\n    h(a, x)\n    return a\n";
const after = (typist, words) => typist.text.indexOf(words) + words.length;

test("a break is on code, and not on a comment or a last bracket", async () => {
  const { window, typist } = await editing({ source: SOURCE, lines: [2, 3] });
  typist.type(after(typist, "g(x)  "), "\n    ");
  typist.type(after(typist, "h("), "\n        ");
  typist.type(after(typist, "a, x"), "\n    ");
  expect(window.view.lines).toEqual([2, 4]);
});

test.each([
  ["if x: g(x)", "if x:", 3],
  ["g(x); h(x)", "g(x);", 3],
  ["g(x); y = 1", "g(x);", 2],
  ["g('a; (b'); y = {1: 2}", "');", 2],
  ["while g(x): pass", "g(x):", 2],
])("on `%s` it goes with the last call", async (statements, end, line) => {
  const { window, typist } = await editing({
    source: `def f(x):\n    ${statements}\n`,
    lines: [2],
  });
  typist.type(after(typist, end), "\n");
  expect(window.view.lines).toEqual([line]);
});

test("joined lines say that they share a break, and part with both", async () => {
  const { window, typist } = await editing({ source: SOURCE, lines: [3, 4] });
  const end = typist.line(3).to;
  typist.erase(end, end + 1);
  expect(window.view.lines).toEqual([3]);
  expect(window.notice(/Line 3 now has several statements/)).toBeDefined();
  typist.type(end, "\n");
  expect(window.view.lines).toEqual([3, 4]);
});

test("undo leaves alone what was set and cleared since the edit", async () => {
  const { window, typist } = await editing({ source: SOURCE, lines: [2] });
  typist.type(0, "\n");
  typist.toggle(3);
  typist.toggle(4);
  typist.command(undo);
  expect([typist.text, window.view.lines]).toEqual([SOURCE, [3]]);
});

test("a line takes its break along into another function", async () => {
  const { window, typist } = await editing({ source: `${SOURCE}def g():\n`, lines: [4, 5] });
  typist.commandOn(4, moveLineDown);
  typist.commandOn(3, moveLineDown);
  expect(window.view.lines).toEqual([5, 3]);
});

test("a marker stays off in a pasted copy, but not in another program", async () => {
  const source = "def f(x):\n    graph_break()\n    return x\n";
  const { window, typist } = await editing({ source, skipMarkers: [2] });
  typist.paste(`import os\n${source}`);
  expect(window.view.skipMarkers).toEqual([3]);
  await wait(600);
  typist.paste(source.replace("return x", "return -x"));
  expect(window.view.skipMarkers).toEqual([]);
  typist.command(undo);
  expect(window.view.skipMarkers).toEqual([3]);
});

test("undo after wrapping in a function brings the break back", async () => {
  const source = "x = 1\nprint(x)\n";
  const { window, doc, typist } = await editing({ source, lines: [2] });
  doc.edit(wrappedInFunction(window.view, [2]));
  expect(window.view.lines).toEqual([3]);
  typist.command(undo);
  expect([typist.text, window.view.lines]).toEqual([source, [2]]);
  expect(window.notice(/went with/)).toBeUndefined();
});
