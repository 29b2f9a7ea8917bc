// One program on the page: its view, the key of what that asks, and a column for each version.
// The page has a main document, and a second one while two programs are compared.
import { computed, effect, type ReadonlySignal, signal, untracked } from "@preact/signals";
import { Column, type Trouble } from "../engine/column";
import type { Engine } from "../engine/engine";
import type { Outcome } from "../engine/explore";
import { isSameKey, type Key, keyOf } from "../engine/request";
import { dataOf, sourceOf } from "./input";
import type { Notices } from "./notices";
import { type Focus, PYTHONS, type View } from "./view";

export type { Column, Outcome, Trouble };

export type Role = "main" | "second";
export type ChangeKind = "adjust" | "edit" | "step";

/** What a document gets from the workspace that holds it. */
export interface Holder {
  role: Role;
  id: ReadonlySignal<string>;
  view: ReadonlySignal<View>;
  change(fields: Partial<View>, kind: ChangeKind): void;
  partner: ReadonlySignal<Document | undefined>;
  engine: Engine;
  notices: Notices;
}

export interface Settled {
  view: View;
  /** Each has an outcome or trouble. */
  results: { python?: string; outcome?: Outcome; trouble?: Trouble }[];
}

export class Document {
  readonly role: Role;
  /** Changes when a link, file, draft or lesson is opened. */
  readonly id: ReadonlySignal<string>;
  readonly view: ReadonlySignal<View>;
  /** The document that it is compared with. */
  readonly partner: ReadonlySignal<Document | undefined>;
  readonly engine: Engine;
  readonly notices: Notices;
  readonly #change: Holder["change"];

  readonly hover = signal<Focus | undefined>(undefined);
  readonly kind = computed(() => this.view.value.input.kind);
  /** The Python source, or nothing. */
  readonly source = computed(() => sourceOf(this.view.value.input));

  constructor({ role, id, view, change, partner, engine, notices }: Holder) {
    this.role = role;
    this.id = id;
    this.view = view;
    this.#change = change;
    this.partner = partner;
    this.engine = engine;
    this.notices = notices;
  }

  // ---- Changing it ----

  #apply(fields: Partial<View>, kind: ChangeKind): void {
    const { input } = fields;
    if (input && dataOf(input) !== dataOf(this.view.peek().input)) {
      this.notices.expire("text");
      this.#change({ ...fields, compiled: {}, problems: {}, mismatched: [] }, kind);
    } else this.#change(fields, kind);
  }

  /** A passing change, which Back does not stop at. */
  readonly adjust = (fields: Partial<View>): void => this.#apply(fields, "adjust");
  /** A passing change to what the user wrote, which makes the document a draft. */
  readonly edit = (fields: Partial<View>): void => this.#apply(fields, "edit");
  /** A step that Back undoes. */
  readonly step = (fields: Partial<View>): void => this.#apply(fields, "step");

  // ---- What it asks ----

  #lastKey: Key | undefined;

  /** It stays the same object while only what is shown changes, such as the selection. */
  readonly key = computed((): Key => {
    const key = keyOf(this.id.value, this.view.value);
    if (!this.#lastKey || !isSameKey(this.#lastKey, key)) this.#lastKey = key;
    return this.#lastKey;
  });

  /** Whether a result is the answer to what this document asks now. A component follows it. */
  readonly isCurrent = ({ key }: { key: Key }): boolean => isSameKey(key, this.key.value);

  // ---- Its columns ----

  readonly #pythons = computed(() => this.view.value.python.join());
  /** Columns are made anew when this changes, so none holds anything of another document. */
  readonly #owner = computed(() => `${this.id.value} ${this.kind.value}`);
  #shown = { owner: "", columns: [] as Column[] };

  /** One for each chosen version, or one for a file or a log. */
  readonly columns = computed((): Column[] => {
    const owner = this.#owner.value;
    const kept = this.#shown.owner === owner ? this.#shown.columns : [];
    const wanted = this.kind.value === "source" ? this.#pythons.value.split(",") : [undefined];
    const columns = wanted.map(
      (python) => kept.find((column) => column.python === python) ?? new Column(this, python),
    );
    this.#shown = { owner, columns };
    return columns;
  });

  /** Without those that are out of date, which must not steer anything. */
  readonly outcomes = computed((): Outcome[] =>
    this.columns.value.flatMap(({ outcome, isOutOfDate }) =>
      isOutOfDate.value ? [] : (outcome.value ?? []),
    ),
  );

  /** A saved page cannot compile, so it has only the versions that it carries. */
  readonly availablePythons = computed(() => {
    const { compiled, problems } = this.view.value;
    return IS_VIEWER ? PYTHONS.filter((python) => compiled[python] || problems[python]) : PYTHONS;
  });

  /** Waits until every column has caught up, and gives them all for one and the same view. */
  readonly settled = async (): Promise<Settled> => {
    const key = this.key.peek();
    const waitedFor = this.columns.peek();
    const outcomes = await Promise.all(waitedFor.map((column) => column.settled()));
    if (key !== this.key.peek() || waitedFor !== this.columns.peek()) return this.settled();
    const results = waitedFor.map(({ python, trouble }, index) => ({
      python,
      outcome: outcomes[index],
      trouble: trouble.peek(),
    }));
    return { view: this.view.peek(), results };
  };

  /** Keeps the columns up with the view, until what it returns is called. */
  start(): () => void {
    let last: { key?: Key; columns: Column[] } = { columns: [] };
    const catchUp = (key: Key, now: Column[]): void => {
      if (last.key && key !== last.key) this.notices.expire("result");
      if (key.document !== last.key?.document) this.hover.value = undefined;
      for (const column of last.columns) if (!now.includes(column)) column.close();
      for (const column of now) {
        if (!last.columns.includes(column)) column.refresh();
        else if (key !== last.key) column.refresh(key.input !== last.key?.input);
      }
      last = { key, columns: now };
    };
    const stop = effect(() => {
      const [key, now] = [this.key.value, this.columns.value];
      untracked(() => catchUp(key, now));
    });
    return () => {
      stop();
      for (const column of last.columns) column.close();
    };
  }
}

/** For state that derives from a document: `make` is called once for each. */
export function perDocument<State>(make: (doc: Document) => State): (doc: Document) => State {
  const made = new WeakMap<Document, State>();
  return (doc) => {
    // Untracked, so that the component that asks first does not follow what `make` reads.
    if (!made.has(doc))
      made.set(
        doc,
        untracked(() => make(doc)),
      );
    return made.get(doc) as State;
  };
}
