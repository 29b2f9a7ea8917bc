// Which folds are open. The switch in the view sets them all; a click or a selection sets one.
import { computed, signal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import { selectionOf } from "../../model/light";
import { type Document, perDocument } from "../../state/document";
import { settingsOf } from "./settings";
import { subjectOf } from "./subject";

export const foldsOf = perDocument((doc) => {
  const { isUnfolded } = settingsOf(doc);
  const choices = signal<ReadonlyMap<string, boolean>>(new Map());
  computed(() => `${subjectOf(doc).value} ${isUnfolded.value}`).subscribe(() => {
    choices.value = new Map();
  });
  return {
    isOpen: computed(() => {
      const chosen = choices.value;
      const otherwise = isUnfolded.value;
      return (key: string): boolean => chosen.get(key) ?? otherwise;
    }),
    set(keys: string[], isOpen: boolean): void {
      const changes = keys.map((key) => [key, isOpen] as const);
      if (keys.length) choices.value = new Map([...choices.peek(), ...changes]);
    },
  };
});

/** Whenever something is chosen, opens the folds that hide it. */
export function useOpenedBySelection(doc: Document, hiding: () => string[]): void {
  const selection = selectionOf(doc).value;
  useLayoutEffect(() => {
    if (selection) foldsOf(doc).set(hiding(), true);
  }, [selection]);
}
