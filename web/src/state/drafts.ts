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
    const contents = await this.#browser.large.get(id);
    if (!contents) throw new Error("the browser no longer has its contents");
    return viewFrom(putTogether(contents, record.view));
  }

  #writeRecord(id: string, record: Omit<DraftRecord, "time">): void {
    this.#browser.local.set(PREFIX + id, JSON.stringify({ time: Date.now(), ...record }));
    this.#noteChange();
  }

  async #saveLarge(id: string, view: View): Promise<void> {
    const { contents, settings } = takeApart(toStored(view));
    const large = describe(view);
    const earlier = this.#underWay.get(id);
    const isThere = !earlier && this.#record(id)?.large?.contents === large.contents;
    if (isThere) return this.#writeRecord(id, { view: settings, large });

    const isComing = earlier && earlier.draft.contents === large.contents;
    const written = isComing ? earlier.written : this.#browser.large.set(id, contents);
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

  #forgetContents(id: string): void {
    this.#underWay.delete(id);
    this.#browser.large.remove(id).catch(() => {});
  }

  /** A small one is written before this returns. It rejects if the browser would not keep it. */
  async save(id: string, view: View): Promise<void> {
    if (sizeOf(view) > MOST_IN_RECORD) return this.#saveLarge(id, view);
    const wasLarge = this.#underWay.has(id) || this.#record(id)?.large;
    this.#writeRecord(id, { view: toStored(view) });
    if (wasLarge) this.#forgetContents(id);
  }

  /** IndexedDB may drop a write when the page closes, so those go whole into their records. */
  secure(): void {
    for (const [id, { view }] of this.#underWay)
      attempt(() => this.#writeRecord(id, { view: toStored(view) }));
  }

  delete(id: string): void {
    if (!this.has(id)) return;
    this.#forgetContents(id);
    attempt(() => this.#browser.local.remove(PREFIX + id));
    this.#noteChange();
  }
}
