// Which folds are open. The switch in the view sets them all; a click or a selection sets one.
import { computed, signal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import { selection } from "../../model/light";
import { view } from "../../state/store";
import { subject } from "./subject";

const unfolded = computed(() => view.value.unfolded);
const choices = signal<ReadonlyMap<string, boolean>>(new Map());

computed(() => `${subject.value} ${unfolded.value}`).subscribe(() => {
  choices.value = new Map();
});

export const isFoldOpen = computed(() => {
  const chosen = choices.value;
  const otherwise = unfolded.value;
  return (key: string): boolean => chosen.get(key) ?? otherwise;
});

export function setFolds(keys: string[], isOpen: boolean): void {
  if (keys.length)
    choices.value = new Map([...choices.peek(), ...keys.map((key) => [key, isOpen] as const)]);
}

/** Whenever something is chosen, opens the folds that hide it. */
export function useOpenedBySelection(hiding: () => string[]): void {
  useLayoutEffect(() => {
    if (selection.peek()) setFolds(hiding(), true);
  }, [selection.value]);
}
