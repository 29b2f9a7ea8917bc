// What one tab has open: a view, the one or two documents that show it, and its draft and address.
import { batch, computed, effect, signal, untracked } from "@preact/signals";
import type { Engine } from "../engine/engine";
import { Address } from "./address";
import type { Browser } from "./browser";
import { keepComparable, secondView, withSecondChanged } from "./comparison";
import { type ChangeKind, Document } from "./document";
import { Drafts } from "./drafts";
import { Keeper, type Keeping } from "./keeper";
import { remarkOnVersions } from "./made-with";
import { type GivenView, startNavigation } from "./navigation";
import { messageOf, Notices } from "./notices";
import { Tab } from "./tab";
import { BLANK, DEFAULT_PYTHON, type Program, PYTHONS, toStored, type View } from "./view";
import { sizeOf } from "./writing";

/** In characters. sessionStorage holds about five million. */
const MOST_IN_NOTE = 4_000_000;

export interface Opening {
  /** Of the document that it is an earlier or later state of. Otherwise it is a new document. */
  id?: string;
  /** Whether Back returns to what was open. */
  asStep?: boolean;
  keeping?: Keeping;
}

export class Workspace {
  readonly notices = new Notices();
  readonly drafts: Drafts;
  readonly tab: Tab;
  readonly keeper: Keeper;
  readonly address: Address;

  readonly #id = signal("");
  readonly #view = signal(BLANK);
  readonly #isComparing = computed(() => this.#view.value.other !== undefined);
  readonly #second: Document;
  readonly #secondsOpened = signal(0);

  /** The same object for as long as the page lives. Its view is the whole view. */
  readonly main: Document;
  /** There while two programs are compared, and the same object each time. */
  readonly second = computed(() => (this.#isComparing.value ? this.#second : undefined));
  readonly documents = computed(() => [this.main, this.second.value ?? []].flat());

  constructor(
    readonly browser: Browser,
    readonly engine: Engine,
  ) {
    this.drafts = new Drafts(browser);
    this.tab = new Tab(browser);
    this.keeper = new Keeper(this.drafts, this.tab, this.notices);
    this.address = new Address(browser.history, this.keeper);
    this.main = new Document({
      engine,
      notices: this.notices,
      role: "main",
      partner: this.second,
      id: this.#id,
      view: this.#view,
      change: (fields, kind) => this.#change({ ...this.#view.peek(), ...fields }, kind),
    });
    this.#second = new Document({
      engine,
      notices: this.notices,
      role: "second",
      partner: computed(() => this.main),
      id: computed(() => `${this.#id.value} second ${this.#secondsOpened.value}`),
      view: computed(() => secondView(this.#view.value)),
      change: (fields, kind) => this.#change(withSecondChanged(this.#view.peek(), fields), kind),
    });
  }

  #change(view: View, kind: ChangeKind): void {
    untracked(() => this.keeper.noteChange(this.#view.peek(), view, kind));
    this.address.follow({ id: this.#id.peek(), view }, { isStep: kind === "step" });
    this.#view.value = view;
  }

  // ---- Opening ----

  readonly open = (opened: View, opening: Opening = {}): void => {
    const { id = this.tab.newId(), asStep = true, keeping = "no" } = opening;
    const known = PYTHONS.filter((one) => opened.python.includes(one));
    const python = known.length ? known : [DEFAULT_PYTHON];
    const view = { ...opened, python, made: undefined };
    const remark = remarkOnVersions(opened);
    untracked(() => {
      this.keeper.save(this.#view.peek());
      this.keeper.begin(view, keeping);
    });
    this.address.follow({ id, view }, { isStep: asStep, isOpening: true });
    batch(() => {
      this.notices.expire("document");
      this.#id.value = id;
      this.#view.value = view;
      if (remark) this.notices.notify({ topic: "open", lasts: "text", text: remark });
    });
  };

  readonly sayNotOpened = (error: unknown): void =>
    this.notices.notify({ topic: "open", lasts: "text", isError: true, text: messageOf(error) });

  async openDraft(id: string): Promise<void> {
    this.keeper.save(this.#view.peek());
    if (id === this.keeper.holder.peek()) return;
    try {
      this.open(await this.drafts.read(id), { keeping: "borrowed" });
    } catch (error) {
      this.sayNotOpened(`That draft could not be opened: ${messageOf(error)}.`);
    }
  }

  deleteDraft(id: string): Promise<void> {
    return this.keeper.delete(id, () => this.#view.peek());
  }

  // ---- Comparing ----

  compareWith(other: Program): void {
    batch(() => {
      this.notices.dismiss("open");
      this.#secondsOpened.value++;
      this.main.step({ other });
    });
  }

  /** Back returns to the comparison, and its draft stays. */
  stopComparing(): void {
    this.main.step({ other: undefined });
  }

  /** A document that is on no screen and in no draft, for as long as `work` takes. */
  async withDocument<Value>(opened: View, work: (doc: Document) => Promise<Value>): Promise<Value> {
    const view = signal(opened);
    const doc = new Document({
      engine: this.engine,
      notices: new Notices(),
      role: "main",
      partner: signal(undefined),
      id: signal(this.tab.newId()),
      view,
      change(fields) {
        view.value = { ...view.peek(), ...fields };
      },
    });
    const stop = doc.start();
    return work(doc).finally(stop);
  }

  // ---- Arriving and leaving ----

  #onPageHide(): void {
    const view = this.#view.peek();
    this.keeper.save(view);
    this.drafts.secure();
    const open = {
      document: this.#id.peek(),
      keeping: this.keeper.keeping,
      draft: this.keeper.holder.peek(),
      view: sizeOf(view) < MOST_IN_NOTE ? toStored(view) : undefined,
    };
    this.tab.leaveNote(open.document ? open : this.tab.beforeReload);
  }

  /** Opens what the address names, or else the given view, and sets the columns to work. */
  async start(givenView: GivenView): Promise<void> {
    this.browser.on("pagehide", () => this.#onPageHide());
    await startNavigation(this, givenView);
    this.main.start();
    effect(() => {
      const second = this.second.value;
      if (!second) return undefined;
      const stops = untracked(() => [second.start(), keepComparable(this.main, second)]);
      return () => {
        for (const stop of stops) stop();
      };
    });
  }
}
