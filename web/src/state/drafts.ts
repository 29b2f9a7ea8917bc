// The documents that the browser keeps. Each has a record in localStorage, which can be written
// while the page closes. A large one's contents are in IndexedDB, where there is room for them.
import { signal } from "@preact/signals";
import { attempt, type Browser } from "./browser";
import { dataOf, sourceOf } from "./input";
import { type StoredView, toStored, type View, viewFrom } from "./view";
import { contentsDigest, putTogether, sizeOf, takeApart, writingDigest } from "./writing";

const PREFIX = "opsplit.draft.v1.";
/** In characters. localStorage holds about five million in all. */
const MOST_IN_RECORD = 200_000;
const MOST_PREVIEW = 2000;

interface Description {
  kind: string;
  size: number;
  /** Its text, or the start of a long one. */
  preview: string;
  /** Digests. A large draft of release 1.1.0 has none. */
  writing?: string;
  contents?: string;
}

interface DraftRecord {
  time: number;
  view: StoredView;
  /** Present if the view's contents are in IndexedDB. */
  large?: Description;
  /** Keys in IndexedDB that the draft may have left behind, when a page closed during a write. */
  leftovers?: string[];
}

/** Enough to tell one from another. */
export interface Draft extends Description {
  id: string;
  time: number;
  file: string;
}

function describe(view: View): Description {
  const { input } = view;
  const text = "text" in input ? input.text : sourceOf(input);
  return {
    kind: input.kind,
    size: dataOf(input).length,
    preview: text.slice(0, MOST_PREVIEW),
    writing: writingDigest(view),
    contents: contentsDigest(view),
  };
}

function draftOf(id: string, json: string): Draft {
  const { time, view, large }: DraftRecord = JSON.parse(json);
  return { id, time, file: view.file ?? "", ...(large ?? describe(viewFrom(view))) };
}

/** New contents get a new key, so that whatever another tab does, no record names the wrong ones. */
const keyOf = (id: string, { contents }: Description): string =>
  contents ? `${id} ${contents}` : id;

function keysOf(id: string, record: DraftRecord | undefined): string[] {
  return [...(record?.large ? [keyOf(id, record.large)] : []), ...(record?.leftovers ?? [])];
}

export class Drafts {
  readonly #browser: Browser;
  /** Goes up when this tab or another changes a draft. */
  readonly #revision = signal(0);
  /** Those whose contents are on their way to IndexedDB. */
  readonly #underWay = new Map<string, { view: View; draft: Draft; written: Promise<void> }>();
  #parsed = new Map<string, { json: string; draft: Draft | undefined }>();

  constructor(browser: Browser) {
    this.#browser = browser;
    browser.on("storage", () => this.#noteChange());
  }

  #noteChange(): void {
    this.#revision.value = this.#revision.peek() + 1;
  }

  #json(id: string): string | undefined {
    return attempt(() => this.#browser.local.get(PREFIX + id)) ?? undefined;
  }

  #record(id: string): DraftRecord | undefined {
    return attempt(() => JSON.parse(this.#json(id) ?? ""));
  }

  #stored(): Draft[] {
    const keys = attempt(() => this.#browser.local.keys()) ?? [];
    const ids = keys.filter((key) => key.startsWith(PREFIX)).map((key) => key.slice(PREFIX.length));
    const parse = (id: string) => {
      const json = this.#json(id) ?? "";
      const known = this.#parsed.get(id);
      return known?.json === json ? known : { json, draft: attempt(() => draftOf(id, json)) };
    };
    this.#parsed = new Map(ids.map((id) => [id, parse(id)]));
    return [...this.#parsed.values()].flatMap(({ draft }) => draft ?? []);
  }

  /** The newest first. A component that calls this is drawn again when they change. */
  list(): Draft[] {
    this.#revision.value;
    const coming = [...this.#underWay.values()].map(({ draft }) => draft);
    const stored = this.#stored().filter(({ id }) => !this.#underWay.has(id));
    return [...coming, ...stored].sort((a, b) => b.time - a.time);
  }

  has(id: string): boolean {
    return this.#underWay.has(id) || this.#json(id) !== undefined;
  }

  async read(id: string): Promise<View> {
    const coming = this.#underWay.get(id);
    if (coming) return coming.view;
    const record = this.#record(id);
    if (!record) throw new Error("the browser no longer has it");
    if (!record.large) return viewFrom(record.view);
    const contents = await this.#browser.large.get(keyOf(id, record.large));
    if (!contents) throw new Error("the browser no longer has its contents");
    return viewFrom(putTogether(contents, record.view));
  }

  #removeContents(keys: string[]): void {
    for (const key of keys) this.#browser.large.remove(key).catch(() => {});
  }

  #writeRecord(id: string, fields: Omit<DraftRecord, "time">): void {
    const record = { time: Date.now(), ...fields };
    const [old, kept] = [keysOf(id, this.#record(id)), keysOf(id, record)];
    this.#browser.local.set(PREFIX + id, JSON.stringify(record));
    this.#removeContents(old.filter((key) => !kept.includes(key)));
    this.#noteChange();
  }

  /** Of a write that is under way. */
  #giveUp(id: string): void {
    const coming = this.#underWay.get(id);
    this.#underWay.delete(id);
    if (coming) this.#removeContents([keyOf(id, coming.draft)]);
  }

  async #saveLarge(id: string, view: View): Promise<void> {
    const { contents, settings } = takeApart(toStored(view));
    const large = describe(view);
    if (this.#underWay.get(id)?.draft.contents !== large.contents) this.#giveUp(id);
    if (this.#record(id)?.large?.contents === large.contents)
      return this.#writeRecord(id, { view: settings, large });

    const written =
      this.#underWay.get(id)?.written ?? this.#browser.large.set(keyOf(id, large), contents);
    const own = { view, written, draft: { id, time: Date.now(), file: view.file, ...large } };
    // Meanwhile it may be saved again, or deleted.
    const isNewest = (): boolean => this.#underWay.get(id) === own;
    this.#underWay.set(id, own);
    try {
      await written;
      if (isNewest()) this.#writeRecord(id, { view: settings, large });
    } finally {
      if (isNewest()) this.#underWay.delete(id);
    }
  }

  /** A small one is written before this returns. It rejects if the browser would not keep it. */
  async save(id: string, view: View): Promise<void> {
    if (sizeOf(view) > MOST_IN_RECORD) return this.#saveLarge(id, view);
    this.#writeRecord(id, { view: toStored(view) });
    this.#giveUp(id);
  }

  /** IndexedDB may drop a write when the page closes, so those go whole into their records. */
  secure(): void {
    for (const [id, { view, draft }] of this.#underWay) {
      const leftovers = [...keysOf(id, this.#record(id)), keyOf(id, draft)];
      attempt(() => this.#writeRecord(id, { view: toStored(view), leftovers }));
    }
  }

  delete(id: string): void {
    if (!this.has(id)) return;
    this.#giveUp(id);
    this.#removeContents(keysOf(id, this.#record(id)));
    attempt(() => this.#browser.local.remove(PREFIX + id));
    this.#noteChange();
  }
}
