// Copies the open view to its draft, the address and the history, a moment after each change.
// navigation.ts reads them back.
import type { TabHistory } from "./browser";
import type { Keeper } from "./keeper";
import { linkFor } from "./link";
import { type StoredView, toStored, type View } from "./view";
import { contentsDigest, takeApart } from "./writing";

/** The address of a view that is too large for a link: this, and the id of its draft. */
export const DRAFT_HASH = "#draft.";
// Browsers refuse much longer addresses.
const MOST_ADDRESS = 1_000_000;
const QUIET_TIME = 200;

/** What `history.state` holds. */
export interface Entry {
  document: string;
  isDraft?: boolean;
  /** Where the address is too short: the view's settings, and a digest of its contents. */
  large?: { settings: StoredView; contents: string };
}

export interface Open {
  id: string;
  view: View;
}

export class Address {
  #timer: ReturnType<typeof setTimeout> | undefined;
  /** Whether the next address is a new entry of the history. */
  #isStepPending = false;
  /** A passing change that the current entry does not hold yet. */
  #unwritten: (Open & { isDraft: boolean }) | undefined;
  /** Goes up at each change, so that an address that is still being made is dropped. */
  #turn = 0;
  /** Spares compressing megabytes again at every click, only to find them too long again. */
  #tooLong = "";

  constructor(
    readonly history: TabHistory,
    readonly keeper: Keeper,
  ) {}

  async #linkIfShort(view: View): Promise<string | undefined> {
    if (this.#tooLong && this.#tooLong === contentsDigest(view)) return undefined;
    const link = await linkFor(view).catch(() => undefined);
    if (link && link.length < MOST_ADDRESS) return link;
    this.#tooLong = contentsDigest(view);
    return undefined;
  }

  #entryOf({ id, view }: Open, isDraft: boolean, link: string | undefined): [Entry, string] {
    if (link) return [{ document: id, isDraft }, link];
    const large = { settings: takeApart(toStored(view)).settings, contents: contentsDigest(view) };
    return [{ document: id, isDraft, large }, DRAFT_HASH + (this.keeper.holder.peek() ?? "")];
  }

  #isCurrent([entry, hash]: [Entry, string]): boolean {
    const current = this.history.state() as Entry | null;
    const isSameView = JSON.stringify(entry.large) === JSON.stringify(current?.large);
    return hash === this.history.hash() && entry.document === current?.document && isSameView;
  }

  get #isDraft(): boolean {
    return this.keeper.keeping === "yes" || this.keeper.keeping === "borrowed";
  }

  async #write(open: Open): Promise<void> {
    const [turn, hash] = [this.#turn, this.history.hash()];
    const left = this.#isStepPending ? this.#unwritten : undefined;
    this.keeper.save(open.view);
    const leftLink = left && (await this.#linkIfShort(left.view));
    const link = await this.#linkIfShort(open.view);
    // Meanwhile the user may have typed on, or followed another link.
    if (turn !== this.#turn || hash !== this.history.hash()) return;
    if (!link) {
      this.keeper.insist();
      this.keeper.save(open.view);
    }
    if (left) this.history.replace(...this.#entryOf(left, left.isDraft, leftLink));
    const entry = this.#entryOf(open, this.#isDraft, link);
    if (this.#isStepPending && !this.#isCurrent(entry)) this.history.push(...entry);
    else this.history.replace(...entry);
    this.#isStepPending = false;
    this.#unwritten = undefined;
  }

  /** A step becomes an entry of the history at once. Passing changes wait for a pause. */
  follow(open: Open, { isStep, isOpening }: { isStep: boolean; isOpening?: boolean }): void {
    this.#isStepPending ||= isStep;
    if (!this.#isStepPending) this.#unwritten = { ...open, isDraft: this.#isDraft };
    this.#turn++;
    clearTimeout(this.#timer);
    const pause = this.#isStepPending || isOpening ? 0 : QUIET_TIME;
    this.#timer = setTimeout(() => this.#write(open), pause);
  }

  /** Leaves the address as it is until the next change. */
  leaveAlone(): void {
    clearTimeout(this.#timer);
    this.#turn++;
    this.#isStepPending = false;
    this.#unwritten = undefined;
  }
}
