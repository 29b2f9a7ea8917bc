// Walks a recording, forwards and backwards. The listings and the source follow through the selection.
import { computed, effect, signal, untracked } from "@preact/signals";
import type { Instruction, Listing } from "../../../wasm/report";
import { between, focusOn, isCodeFocus } from "../model/light";
import { codeOfFrames, type Moment, momentsOf } from "./moments";
import { isBeforeAndAfter, listingsOf } from "./run";
import type { Session } from "./session-state";

export type Direction = 1 | -1;

export class Stepper {
  /** The title of the program that the user chose in this document, if any. */
  readonly chosen = signal("");
  readonly index = signal(0);

  readonly #nth = computed(() => {
    const programs = this.session.current.value?.programs ?? [];
    const chosen = programs.findIndex(({ title }) => title === this.chosen.value);
    if (chosen >= 0) return chosen;
    return isBeforeAndAfter(programs) ? 1 : 0;
  });

  readonly recording = computed(() => this.session.current.value?.recordings?.[this.#nth.value]);
  /** The one that is stepped through. */
  readonly program = computed(
    () => this.recording.value && this.session.current.value?.programs[this.#nth.value],
  );
  readonly isStepping = computed(() => this.recording.value !== undefined);
  readonly moments = computed(() => (this.recording.value ? momentsOf(this.recording.value) : []));
  readonly moment = computed(() => this.moments.value[this.index.value]);
  readonly #codeOfFrames = computed(() => codeOfFrames(this.moments.value));

  constructor(readonly session: Session) {
    effect(() => {
      session.workspace.main.id.value;
      this.chosen.value = "";
    });
    effect(() => {
      this.recording.value;
      this.index.value = 0;
    });
    effect(() => {
      const now = this.moment.value;
      if (now) untracked(() => this.#select(now));
    });
  }

  // ---- What a moment is about ----

  listingOf(code: number | undefined): Listing | undefined {
    const program = this.program.value;
    return program && listingsOf(program).find(({ id }) => id === code);
  }

  /** Undefined in the original. */
  #pieceOf({ site }: Moment): number | undefined {
    const program = this.program.value;
    if (program?.side !== "rewritten") return undefined;
    return program.outcome.report.pieces.findIndex(({ id }) => id === site.code);
  }

  instructionOf({ site, offset }: Moment): Instruction | undefined {
    const listing = this.listingOf(site.code);
    return listing && between(listing, offset, offset + 1)[0];
  }

  /** From the outermost. */
  frameNames({ step }: Moment): string[] {
    const codes = step.frames.map((frame) => this.#codeOfFrames.value.get(frame));
    return codes.flatMap((code) => this.listingOf(code)?.name ?? []).reverse();
  }

  readonly isHandOver = (moment: Moment): boolean => {
    if (!moment.starts) return false;
    const pieces = this.program.value?.outcome.report.pieces;
    return Boolean(pieces?.[this.#pieceOf(moment) ?? -1]?.resume);
  };

  #select(moment: Moment): void {
    const [instruction, outcome] = [this.instructionOf(moment), this.program.value?.outcome];
    if (!instruction || !outcome) return;
    const selection = focusOn(outcome.report.python, this.#pieceOf(moment), instruction);
    outcome.doc.adjust({ selection });
  }

  // ---- Moving ----

  goTo(index: number): void {
    this.index.value = Math.max(0, Math.min(index, this.moments.peek().length - 1));
  }

  readonly step = (direction: Direction): void => this.goTo(this.index.peek() + direction);

  /** To the next moment in that direction that passes. False if there is none. */
  #seek(direction: Direction, passes: (one: Moment) => boolean): boolean {
    const all = this.moments.peek();
    for (let index = this.index.peek() + direction; all[index]; index += direction)
      if (passes(all[index] as Moment)) {
        this.goTo(index);
        return true;
      }
    return false;
  }

  /** Stays in this frame, or else goes to one that called it. */
  readonly stepOver = (direction: Direction): void => {
    const running = this.moment.peek()?.step.frames ?? [];
    if (!this.#seek(direction, ({ frame }) => running.includes(frame))) this.step(direction);
  };

  readonly toHandOver = (direction: Direction): void => {
    this.#seek(direction, this.isHandOver);
  };

  /** The next time that the chosen row runs, or else the last time. */
  readonly toChosenRow = (): void => {
    const focus = this.program.peek()?.outcome.doc.view.peek().selection;
    if (!isCodeFocus(focus)) return;
    const isThere = (one: Moment): boolean =>
      one.offset >= focus.start &&
      one.offset < focus.end &&
      !one.ending &&
      this.#pieceOf(one) === focus.piece;
    if (!this.#seek(1, isThere)) this.#seek(-1, isThere);
  };
}
