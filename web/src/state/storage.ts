// The preferences that the browser keeps. It may refuse, as in a third-party frame.
import { effect, signal } from "@preact/signals";
import { attempt, isEmbedded } from "./browser";

export { attempt };

/** It is also an attribute of the document, for the styles. */
export function preference(name: string, initial: string, carried?: string | null) {
  const key = `opsplit.${name}`;
  const value = signal(carried ?? attempt(() => localStorage.getItem(key)) ?? initial);
  effect(() => document.documentElement.setAttribute(`data-${name}`, value.value));
  return {
    value,
    set(chosen: string): void {
      value.value = chosen;
      attempt(() => localStorage.setItem(key, chosen));
    },
  };
}

// A frame on another site has storage of its own, so its address carries the author's look.
const query = new URLSearchParams(isEmbedded ? location.search : "");
export const theme = preference("theme", "auto", query.get("theme"));
export const typeSize = preference("type", "normal", query.get("type"));

export const embedQuery = (): string =>
  `?embed&${new URLSearchParams({ theme: theme.value.peek(), type: typeSize.value.peek() })}`;
