// What one tab has open: a view, and the one or two documents that show it.
import { computed, effect, untracked } from "@preact/signals";
import type { Engine } from "../engine/engine";
import { change, open } from "./actions";
import { secondView, withSecondChanged } from "./comparison";
import { Document } from "./document";
import { noticeBoard } from "./notices";
import { documentId, view } from "./root";

export class Workspace {
  readonly notices = noticeBoard;
  /** The same object for as long as the page lives. Its view is the whole view. */
  readonly main: Document;
  readonly #second: Document;
  readonly #isComparing = computed(() => view.value.other !== undefined);

  /** There while two programs are compared, and the same object each time. */
  readonly second = computed(() => (this.#isComparing.value ? this.#second : undefined));
  readonly documents = computed(() => [this.main, this.second.value ?? []].flat());

  constructor(engine: Engine) {
    const shared = { engine, notices: this.notices };
    this.main = new Document({
      ...shared,
      role: "main",
      id: documentId,
      view,
      change: (fields, kind) => change({ ...view.peek(), ...fields }, kind),
    });
    this.#second = new Document({
      ...shared,
      role: "second",
      id: computed(() => `${documentId.value} second`),
      view: computed(() => secondView(view.value)),
      change: (fields, kind) => change(withSecondChanged(view.peek(), fields), kind),
    });
  }

  readonly open = open;

  start(): void {
    this.main.start();
    effect(() => {
      const second = this.second.value;
      return second && untracked(() => second.start());
    });
  }
}
