// Keeps the open view as a draft. Three rules see to it that no writing is lost, and none doubled:
// - A draft's writing is replaced only by typing on from it, in the tab that made the draft.
// - Any other change to the writing, such as Back and then a key, starts another draft.
// - A view with the same writing as some draft goes into that draft, whichever tab made it.
import { signal } from "@preact/signals";
import type { ChangeKind } from "./document";
import type { Draft, Drafts } from "./drafts";
import type { Notices } from "./notices";
import type { Tab } from "./tab";
import type { View } from "./view";
import { hasSameWriting, keepsWriting, writingDigest } from "./writing";

/**
 * - "no": it is only looked at.
 * - "borrowed": it came from a draft, which follows it while their writing is the same.
 * - "yes": the user has worked on it, so some draft must hold it.
 * - "deleted": the user deleted its draft, so only more writing makes another.
 */
export type Keeping = "no" | "borrowed" | "yes" | "deleted";

export class Keeper {
  keeping: Keeping = "no";
  /** The draft that holds the open view. */
  readonly holder = signal<string | undefined>(undefined);
  /** The draft that typing goes into. */
  #own = "";
  #saved: View | undefined;
  /** Those that the notice offers to bring back. */
  #deleted: View[] = [];

  constructor(
    readonly drafts: Drafts,
    readonly tab: Tab,
    readonly notices: Notices,
  ) {}

  #twinOf(view: View): Draft | undefined {
    const writing = writingDigest(view);
    const twins = this.drafts.list().filter((draft) => draft.writing === writing);
    return twins.find(({ id }) => id === this.#own) ?? twins[0];
  }

  /** For a view that has just been opened. */
  begin(view: View, keeping: Keeping): void {
    const isDraft = keeping === "borrowed" || keeping === "yes";
    const twin = isDraft ? this.#twinOf(view) : undefined;
    this.keeping = keeping;
    this.#own = twin && this.tab.owns(twin.id) ? twin.id : this.tab.newId();
    this.#saved = undefined;
    this.holder.value = twin?.id;
  }

  noteChange(before: View, after: View, kind: ChangeKind): void {
    if (kind !== "step") {
      if (kind === "edit" || !hasSameWriting(before, after)) this.keeping = "yes";
      return;
    }
    if (!keepsWriting(before, after)) {
      this.save(before);
      this.#own = this.tab.newId();
    }
    if (this.keeping === "borrowed") this.keeping = "yes";
  }

  /** For a view that the address cannot hold. */
  insist(): void {
    if (this.keeping !== "deleted") this.keeping = "yes";
  }

  #wasDeletedElsewhere(view: View): boolean {
    const holder = this.holder.peek();
    if (!holder || this.drafts.has(holder)) return false;
    return this.#saved !== undefined && hasSameWriting(this.#saved, view);
  }

  #onRefusal(view: View): void {
    if (this.#saved === view) this.#saved = undefined;
    this.notices.notify({
      topic: "draft",
      lasts: "document",
      text: "The browser would not keep this draft. Copy a link, save a file, or delete other drafts under File.",
    });
  }

  save(view: View): void {
    if (IS_VIEWER || this.keeping === "no" || this.keeping === "deleted") return;
    const twin = this.#twinOf(view);
    if (!twin && this.#wasDeletedElsewhere(view)) this.keeping = "deleted";
    if (!twin && this.keeping !== "yes") {
      this.holder.value = undefined;
      return;
    }
    if (twin && view === this.#saved) return;
    const id = twin?.id ?? this.#own;
    this.#saved = view;
    this.holder.value = id;
    this.drafts.save(id, view).then(
      () => this.notices.dismiss("draft"),
      () => this.#onRefusal(view),
    );
    if (id !== this.#own) this.drafts.delete(this.#own);
  }

  // ---- Deleting ----

  #bringBack(open: View): void {
    this.notices.dismiss("deleted");
    for (const view of this.#deleted.splice(0)) {
      if (this.#twinOf(view)) continue;
      this.drafts.save(this.tab.newId(), view).catch(() => this.#onRefusal(view));
    }
    if (this.keeping === "deleted" && this.#twinOf(open)) this.begin(open, "yes");
  }

  /** `open` gives the open view, which stays open. */
  async delete(id: string, open: () => View): Promise<void> {
    this.save(open());
    const view = await this.drafts.read(id).catch(() => undefined);
    if (!this.drafts.has(id)) return;
    if (id === this.holder.peek()) {
      this.keeping = "deleted";
      this.holder.value = undefined;
    }
    this.drafts.delete(id);
    if (!this.notices.has("deleted")) this.#deleted = [];
    if (view) this.#deleted.push(view);
    const count = this.#deleted.length;
    const label = count > 1 ? "Bring them back" : "Bring it back";
    this.notices.notify({
      topic: "deleted",
      lasts: "visit",
      text: count > 1 ? `${count} drafts were deleted.` : "The draft was deleted.",
      action: count ? { label, run: () => this.#bringBack(open()) } : undefined,
    });
  }
}
