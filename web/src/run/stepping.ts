// Walks a recording, forwards and backwards. A moment is just before one instruction runs.
import { computed, effect, signal, untracked } from "@preact/signals";
import type { Instruction, Listing } from "../../../wasm/report";
import type { Side } from "../engine/core";
import { between, focusOn, isCodeFocus, listingOf, selection } from "../model/light";
import { adjust } from "../state/store";
import type { Site } from "./recording";
import { isRunOutOfDate, run } from "./session";
import type { Step } from "./transcript";

export interface Moment {
  step: Step;
  site: Site;
  /** Undefined in the original. */
  piece: number | undefined;
  listing: Listing | undefined;
  offset: number;
}

export const steppedSide = signal<Side>("rewritten");
export const stepIndex = signal(0);

const recordings = computed(() => (isRunOutOfDate.value ? undefined : run.value?.recordings));
const report = computed(() => run.value?.outcome?.report);
export const recording = computed(() => recordings.value?.[steppedSide.value]);
export const isStepping = computed(() => recording.value !== undefined);

export const moments = computed((): Moment[] => {
  const [shown, made] = [recording.value, report.value];
  if (!shown || !made) return [];
  const pieces = new Map(made.pieces.map(({ id }, index) => [id, index]));
  return shown.transcript.steps.flatMap((step) => {
    const site = shown.sites[step.site];
    if (!site) return [];
    const piece = steppedSide.value === "original" ? undefined : pieces.get(site.code);
    return site.offsets.map((offset) => ({
      step,
      site,
      piece,
      listing: listingOf(made, piece),
      offset,
    }));
  });
});

export const moment = computed(() => moments.value[stepIndex.value]);

export const instructionOf = ({ listing, offset }: Moment): Instruction | undefined =>
  listing && between(listing, offset, offset + 1)[0];

export const isHandOver = ({ site, piece, offset }: Moment): boolean =>
  site.starts && offset === site.offsets[0] && Boolean(report.peek()?.pieces[piece ?? -1]?.resume);

export function goTo(index: number): void {
  stepIndex.value = Math.max(0, Math.min(index, moments.peek().length - 1));
}

/** To the next moment in that direction that passes. False if there is none. */
export function seek(direction: 1 | -1, passes: (one: Moment) => boolean): boolean {
  const all = moments.peek();
  for (let index = stepIndex.peek() + direction; all[index]; index += direction)
    if (passes(all[index] as Moment)) {
      goTo(index);
      return true;
    }
  return false;
}

export function stepOver(direction: 1 | -1): void {
  const depth = moment.peek()?.step.frames.length ?? 0;
  if (!seek(direction, ({ step }) => step.frames.length <= depth))
    goTo(stepIndex.peek() + direction);
}

/** The next time that the chosen row runs, or else the last time. */
export function runToChosenRow(): void {
  const focus = selection.peek();
  if (!isCodeFocus(focus)) return;
  const isThere = ({ piece, offset }: Moment): boolean =>
    piece === focus.piece && offset >= focus.start && offset < focus.end;
  if (!seek(1, isThere)) seek(-1, isThere);
}

/** The last moment of the same frame, whose instruction has just run. */
export const momentBefore = computed((): Moment | undefined => {
  const now = moment.value;
  if (!now || now.site.starts) return undefined;
  for (let index = stepIndex.value - 1; index >= 0; index--) {
    const one = moments.value[index] as Moment;
    if (one.step === now.step) return undefined;
    if (one.site.code === now.site.code && one.step.frames.length === now.step.frames.length)
      return one;
  }
  return undefined;
});

recording.subscribe(() => {
  stepIndex.value = 0;
});

// The listings and the source follow the stepper through the selection.
effect(() => {
  const now = moment.value;
  const instruction = now && instructionOf(now);
  if (instruction)
    untracked(() =>
      adjust({ selection: focusOn(report.peek()?.python ?? "", now.piece, instruction) }),
    );
});
