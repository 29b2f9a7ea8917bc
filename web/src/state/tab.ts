// This tab's identity, and the note that it leaves for the next page in it.
import { attempt, type Browser } from "./browser";
import type { Keeping } from "./keeper";
import type { StoredView } from "./view";

const KEY = "opsplit.tab";

/** What was open. A reload can come before the address has caught up, and can drop its state. */
export interface LeftOpen {
  document: string;
  keeping: Keeping;
  view?: StoredView;
  /** Holds the view, where that is too large for the note. */
  draft?: string;
}

const randomId = (): string => Math.random().toString(36).slice(2, 12);

export class Tab {
  readonly #browser: Browser;
  readonly #id: string;
  readonly beforeReload: LeftOpen | undefined;

  constructor(browser: Browser) {
    this.#browser = browser;
    const note = this.#takeNote();
    this.#id = note?.tab ?? randomId();
    this.beforeReload = browser.wasReloaded ? note?.open : undefined;
    browser.on("pageshow", () => this.#takeNote());
  }

  // The note is there only between one page and the next, because a duplicated tab gets a copy of
  // sessionStorage and must not get the same identity.
  #takeNote(): { tab: string; open?: LeftOpen } | undefined {
    const { session } = this.#browser;
    const note = attempt(() => JSON.parse(session.get(KEY) ?? ""));
    attempt(() => session.remove(KEY));
    return note;
  }

  leaveNote(open: LeftOpen | undefined): void {
    const write = (note: object): void => this.#browser.session.set(KEY, JSON.stringify(note));
    attempt(() => write({ tab: this.#id, open: open && { ...open, view: undefined } }));
    attempt(() => write({ tab: this.#id, open }));
  }

  readonly newId = (): string => `${this.#id}-${randomId()}`;
  readonly owns = (id: string): boolean => id.startsWith(`${this.#id}-`);
}
