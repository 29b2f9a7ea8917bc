// A user with two tabs, who remembers what they wrote and where they set breaks.
// Every statement, call and line of assembly holds a word of its own, such as s12, c13 or a14.
import { expect, vi } from "vitest";
import { optionsOf } from "../../web/src/engine/request";
import { Session } from "../../web/src/run/session-state";
import { DRAFT_HASH } from "../../web/src/state/address";
import { viewOfLink } from "../../web/src/state/link";
import { toStored, viewFrom } from "../../web/src/state/view";
import { Workspace } from "../../web/src/state/workspace";
import { BrowserTab, Profile } from "./fake-browser.mjs";
import { fakeEngine, fakeExecutor } from "./fake-engine.mjs";
import { Typist } from "./typist.mjs";

export const wordsIn = (text) => text.match(/\b[sca]\d+\b/g) ?? [];
export const wait = (time) => vi.advanceTimersByTimeAsync(time);
export const LONG_PAUSE = 3000;

/** A view as a link would give it, to be compared. */
export function plain(view) {
  const { other } = view;
  const bare = { ...view, compiled: {}, other: other && { ...other, compiled: {} } };
  return JSON.parse(JSON.stringify(toStored(bare)));
}

const stateOf = (doc) => `${doc.source.peek()} ${doc.view.peek().lines.toSorted()}`;

/** For each break, the statements on its line. */
export function breaksOf(doc) {
  const lines = doc.source.peek().split("\n");
  return doc.view.peek().lines.map((line) => wordsIn(lines[line - 1] ?? ""));
}

export class Window {
  #typists = {};

  constructor(visitor) {
    this.visitor = visitor;
    this.tab = new BrowserTab(visitor.profile);
  }

  async load({ isReload = false, given } = {}) {
    this.#typists = {};
    this.workspace = new Workspace(this.tab.load(isReload), this.visitor.engine);
    await this.workspace.start(async () => given);
    this.session = new Session(this.workspace, async () => fakeExecutor);
    return this;
  }

  get view() {
    return this.workspace.main.view.peek();
  }

  /** The page gives each document a new editor. */
  typist(doc) {
    if (this.#typists[doc.role]?.id !== doc.id.peek()) {
      this.#typists[doc.role]?.stop();
      this.#typists[doc.role] = new Typist(doc);
    }
    return this.#typists[doc.role];
  }

  notice = (pattern) => this.workspace.notices.all.peek().find(({ text }) => pattern.test(text));
}

export class Visitor {
  profile = new Profile();
  engine = fakeEngine();
  /** The words that the user wrote, and has not deleted on purpose. */
  written = new Set();
  /** Each text that has been on a screen, with its breaks. */
  seen = new Set();
  /** The statements that a break has been set on. */
  broken = new Set();
  #words = 0;

  static async arrive() {
    const visitor = new Visitor();
    const given = viewFrom({ source: visitor.program(3) });
    visitor.written.clear();
    visitor.windows = [await new Window(visitor).load({ given })];
    visitor.look();
    return visitor;
  }

  word(kind) {
    const word = `${kind}${++this.#words}`;
    this.written.add(word);
    return word;
  }

  statement = () => `${this.word("s")} = g(x)`;

  program(length) {
    return `def f(s0):\n${Array.from({ length }, () => `    ${this.statement()}\n`).join("")}`;
  }

  forget(words) {
    for (const word of words) this.written.delete(word);
  }

  get documents() {
    return this.windows.flatMap(({ workspace }) => workspace.documents.peek());
  }

  look() {
    for (const window of this.windows)
      for (const doc of window.workspace.documents.peek()) {
        expect(window.typist(doc).text, "the editor's text").toBe(doc.source.peek());
        this.seen.add(stateOf(doc));
      }
  }

  hasSeen = (doc) => this.seen.has(stateOf(doc));

  // ---- What holds after every action ----

  checkNoBreakStrayed() {
    for (const words of this.documents.flatMap(breaksOf))
      expect(
        words.some((word) => this.broken.has(word)),
        `no break was set on [${words}]`,
      ).toBe(true);
  }

  checkNothingIsLost() {
    const inView = this.windows.map(({ view }) => JSON.stringify(view));
    const present = new Set(wordsIn((inView.join() + this.profile.kept).replaceAll("\\n", " ")));
    expect(
      [...this.written].filter((word) => !present.has(word)),
      "what is lost",
    ).toEqual([]);
  }

  checkResults(isSettled) {
    for (const doc of this.documents) {
      const view = doc.view.peek();
      expect(doc.columns.peek().map(({ python }) => python)).toEqual(view.python);
      for (const column of doc.columns.peek()) {
        const outcome = column.outcome.peek();
        if (isSettled && !column.trouble.peek()) expect(doc.isCurrent(outcome)).toBe(true);
        if (!outcome) continue;
        expect([outcome.key.document, outcome.report.python]).toEqual([
          doc.id.peek(),
          column.python,
        ]);
        if (doc.isCurrent(outcome))
          expect(outcome.report.madeFrom).toEqual({
            code: `${column.python} ${doc.source.peek()}`,
            options: optionsOf(view),
          });
        else if (isSettled) expect(column.isOutOfDate.peek()).toBe(true);
      }
    }
  }

  checkRuns() {
    for (const { session, workspace, view } of this.windows) {
      const printed = session.current.peek()?.transcripts.map(({ output }) => output) ?? [];
      const chosen = session.chosenPython.peek();
      const python = view.python.includes(chosen) ? chosen : view.python[0];
      const due = workspace.documents.peek().map((doc) => {
        const madeFrom = {
          code: `${python} ${doc.source.peek()}`,
          options: optionsOf(doc.view.peek()),
        };
        return JSON.stringify([madeFrom, doc.view.peek().call.trim()]);
      });
      if (printed.length) expect(printed).toEqual(due);
    }
  }

  async checkAddresses() {
    for (const { tab, view } of this.windows) {
      const { hash } = tab.entries[tab.index];
      if (!hash.startsWith(DRAFT_HASH)) expect(plain(await viewOfLink(hash))).toEqual(plain(view));
    }
  }
}
