// Which drafts there are after particular sequences.
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { ACTIONS } from "./actions.mjs";
import { LONG_PAUSE, plain, Visitor, Window, wait } from "./visitor.mjs";

vi.mock("../../web/src/state/link", () => import("./fake-link.mjs"));
beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

/** In the newest tab, on line 2, each followed by a pause. */
async function perform(visitor, names, pause = LONG_PAUSE) {
  for (const name of names.split(" ")) {
    const window = visitor.windows.at(-1);
    const doc = window.workspace.main;
    const typist = window.typist(doc);
    await ACTIONS[name]({ visitor, window, doc, typist, line: typist.line(2), choice: 0 });
    await wait(pause);
    visitor.look();
  }
  return visitor.windows.at(-1);
}

async function visit(names) {
  const visitor = await Visitor.arrive();
  await wait(LONG_PAUSE);
  await perform(visitor, names);
  return visitor;
}

test.each([
  ["looking makes none", "toggleBreak clickPanel reload", 0],
  ["typing makes one", "typeBelow toggleBreak typeBelow reload typeBelow", 1],
  ["Back over a break stays in it", "typeBelow toggleBreak back typeBelow", 1],
  ["Back over typing starts another", "typeBelow toggleBreak typeBelow back typeBelow", 2],
  ["tabs that touch it share it", "typeBelow newTab toggleBreak newTab switchOption", 1],
  ["so do tabs that type and undo", "typeBelow newTab blankLineOnTop undo", 1],
  ["a tab that writes gets its own", "typeBelow newTab typeBelow", 2],
  ["a deleted one stays so", "typeBelow deleteDraft clickPanel toggleBreak reload", 0],
  ["a large one too", "pasteLarge deleteDraft clickPanel toggleBreak", 0],
  ["until there is more writing", "pasteLarge deleteDraft typeBelow", 1],
])("%s", async (_, names, count) => {
  const { profile } = await visit(names);
  expect(profile.local.size).toBe(count);
  expect(profile.large.size).toBeLessThanOrEqual(count);
});

test("a draft that another tab deleted stays deleted", async () => {
  const visitor = await visit("typeBelow newTab deleteDraft");
  visitor.windows.pop();
  await perform(visitor, "clickPanel reload");
  expect(visitor.profile.local.size).toBe(0);
});

test("the plain address opens the last view", async () => {
  const visitor = await visit("typeBelow toggleBreak back switchOption typeCall");
  const next = await new Window(visitor).load();
  expect(plain(next.view)).toEqual(plain(visitor.windows[0].view));
});

test("the last keys in a large source outlast the tab", async () => {
  const visitor = await visit("pasteLarge");
  const window = await perform(visitor, "typeBelow", 0);
  window.tab.unload();
  expect(plain((await new Window(visitor).load()).view)).toEqual(plain(window.view));
});

test("source that a log is pasted over is a step back, and in its draft", async () => {
  const visitor = await visit("typeBelow");
  const [window] = visitor.windows;
  const before = plain(window.view);
  window.typist(window.workspace.main).paste("ORIGINAL BYTECODE");
  await wait(LONG_PAUSE);
  expect(
    window.workspace.drafts
      .list()
      .map(({ kind }) => kind)
      .sort(),
  ).toEqual(["log", "source"]);
  window.tab.go(-1);
  await wait(0);
  expect(plain(window.view)).toEqual(before);
});
