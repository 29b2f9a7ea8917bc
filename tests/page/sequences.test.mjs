// Any sequence of actions keeps four promises:
// - A break is on the statement that it was set on, or the page has said that it went. Undo
//   restores text and breaks together.
// - Whatever the user wrote is in view, in a draft, or was deleted on purpose and can be brought back.
// - A reload, and a copied link, give the view that is on the screen.
// - No result stands under a document, version or option that did not make it.
import fc from "fast-check";
import { afterEach, beforeEach, test, vi } from "vitest";
import { ACTIONS, EDITS } from "./actions.mjs";
import { LONG_PAUSE, Visitor, wait, wordsIn } from "./visitor.mjs";

vi.mock("../../web/src/state/link", () => import("./fake-link.mjs"));
beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

async function perform(visitor, { name, isInOlderTab, isInSecond, choice }) {
  const window = visitor.windows.at(isInOlderTab ? 0 : -1);
  const doc = window.workspace.documents.peek().at(isInSecond ? -1 : 0);
  const typist = window.typist(doc);
  const numbers = typist.text
    .split("\n")
    .flatMap((text, index) => (wordsIn(text).length ? index + 1 : []));
  if (!numbers.length) return ACTIONS.followLink({ visitor, window });
  const line = typist.line(numbers[choice % numbers.length]);
  await ACTIONS[name]({ visitor, window, doc, typist, line, choice });
}

async function visit(actions) {
  const visitor = await Visitor.arrive();
  for (const one of actions) {
    await perform(visitor, one);
    await wait(0);
    visitor.look();
    await wait(one.pause);
    visitor.checkNoBreakStrayed();
    visitor.checkRuns();
    visitor.checkResults(one.pause === LONG_PAUSE);
    if (one.pause < LONG_PAUSE) continue;
    visitor.checkNothingIsLost();
    await visitor.checkAddresses();
  }
  for (const window of visitor.windows.splice(0)) window.tab.unload();
  visitor.checkNothingIsLost();
  vi.clearAllTimers();
}

function checkSequences(names, maxLength, numRuns) {
  const action = fc.record({
    name: fc.constantFrom(...names),
    isInOlderTab: fc.boolean(),
    isInSecond: fc.boolean(),
    choice: fc.nat(40),
    // After everything has caught up, before the address has, and before the workers have.
    pause: fc.constantFrom(LONG_PAUSE, 0, 20, 250),
  });
  const sequences = fc.array(action, { maxLength, size: "max" });
  const options = { seed: 19, numRuns: process.env.SWEEP ? 10 * numRuns : numRuns };
  return fc.assert(fc.asyncProperty(sequences, visit), options);
}

const times = (count, ...names) => Array(count).fill(names).flat();
const ALL = Object.keys(ACTIONS).filter((name) => name !== "pasteLarge");
const STORING = `typeBelow toggleBreak back forward reload newTab openDraft deleteDraft
  deleteTwoAndBringBack clickPanel undo compare typeAssembly blankLineOnTop`.split(/\s+/);

test("any actions keep the promises", () =>
  checkSequences([...ALL, ...times(2, "toggleBreak", "run", "back")], 40, 60));

test("so do many edits among many breaks", () =>
  checkSequences(
    [...Object.keys(EDITS), ...times(4, "toggleBreak", "undo"), "redo", "editAndUndo"],
    40,
    60,
  ));

test("and history, drafts and tabs", () => checkSequences(STORING, 30, 60));

test("and those with documents too large for an address", () =>
  checkSequences([...STORING, ...times(3, "pasteLarge")], 15, 20));
