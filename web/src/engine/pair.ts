// A column of each of two compared programs, and what `diff` says of the functions that they show.
import { computed, effect, signal, untracked } from "@preact/signals";
import type { DiffReport } from "../../../wasm/report";
import { isRecord } from "../state/input";
import { messageOf } from "../state/notices";
import type { Column } from "./column";
import type { Outcome } from "./explore";

export interface Comparison {
  old: Outcome;
  new: Outcome;
  /** Of the originals. Its first function is the pair that is shown, and has the rows. */
  report?: DiffReport;
  /** Why there is no report. */
  error?: string;
}

const isSameCode = (one: Outcome, other: Outcome): boolean =>
  one.input === other.input && one.report.function === other.report.function;

async function compare(old: Outcome, newer: Outcome): Promise<Comparison> {
  const sides = { old, new: newer };
  if (isRecord(old.key.kind) || isRecord(newer.key.kind))
    return { ...sides, error: "A log or a capture can be compared only with another." };
  try {
    return { ...sides, report: await old.doc.engine.diff(old, newer) };
  } catch (error) {
    return { ...sides, error: messageOf(error) };
  }
}

export class Pair {
  readonly old: Column;
  readonly new: Column;
  readonly #answer = signal<Comparison | undefined>(undefined);
  #working: Promise<void> | undefined;

  constructor(old: Column, newer: Column) {
    this.old = old;
    this.new = newer;
  }

  /**
   * For the outcomes that both columns have now, and undefined until that is worked out. A break or
   * an option changes neither original, so the report stays.
   */
  readonly comparison = computed((): Comparison | undefined => {
    const [old, newer] = [this.old.outcome.value, this.new.outcome.value];
    const answer = this.#answer.value;
    if (!old || !newer || !answer) return undefined;
    const fits = isSameCode(answer.old, old) && isSameCode(answer.new, newer);
    return fits ? { ...answer, old, new: newer } : undefined;
  });

  async #work(): Promise<void> {
    for (;;) {
      const [old, newer] = [this.old.outcome.peek(), this.new.outcome.peek()];
      if (!old || !newer || this.comparison.peek()) return;
      this.#answer.value = await compare(old, newer);
    }
  }

  /** Once both columns have caught up. Undefined if either has trouble. */
  async settled(): Promise<Comparison | undefined> {
    const outcomes = await Promise.all([this.old.settled(), this.new.settled()]);
    await this.#working;
    return outcomes.every(Boolean) ? this.comparison.peek() : undefined;
  }

  /** Keeps up with the columns, until what it returns is called. */
  start(): () => void {
    return effect(() => {
      if (this.old.outcome.value && this.new.outcome.value && !this.comparison.value)
        untracked(() => {
          this.#working = (this.#working ?? Promise.resolve()).then(() => this.#work());
        });
    });
  }
}
