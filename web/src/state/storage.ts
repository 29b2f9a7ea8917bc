// The preferences that the browser keeps. It may refuse, as in a third-party frame.
import { effect, signal } from "@preact/signals";

/** Undefined where the browser refuses the action. */
export function attempt<Value>(action: () => Value): Value | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

/** It is also an attribute of the document, for the styles. */
export function preference(name: string, initial: string) {
  const key = `opsplit.${name}`;
  const value = signal(attempt(() => localStorage.getItem(key)) ?? initial);
  effect(() => document.documentElement.setAttribute(`data-${name}`, value.value));
  return {
    value,
    set(chosen: string): void {
      value.value = chosen;
      attempt(() => localStorage.setItem(key, chosen));
    },
  };
}

export const theme = preference("theme", "auto");
export const typeSize = preference("type", "normal");
