// What the browser keeps: drafts and preferences. It may refuse, as in a third-party frame.
import { effect, signal } from "@preact/signals";
import { toStored, type View, viewFrom } from "./view";

const DRAFT = "opsplit.draft.v1.";
const OPEN_DRAFT = "opsplit.open-draft";
const MOST_DRAFTS = 20;

export interface Draft {
  id: string;
  time: number;
  view: View;
}

function attempt<Value>(action: () => Value): Value | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

/** The newest first. */
export function drafts(): Draft[] {
  const read = (key: string): Draft => {
    const { time, view } = JSON.parse(localStorage[key]);
    return { id: key.slice(DRAFT.length), time, view: viewFrom(view) };
  };
  const keys =
    attempt(() => Object.keys(localStorage).filter((key) => key.startsWith(DRAFT))) ?? [];
  return keys.flatMap((key) => attempt(() => read(key)) ?? []).sort((a, b) => b.time - a.time);
}

/** False if it was not kept. */
export function saveDraft({ id, time, view }: Draft): boolean {
  const save = (): true => {
    if (!(DRAFT + id in localStorage))
      for (const old of drafts().slice(MOST_DRAFTS - 1)) localStorage.removeItem(DRAFT + old.id);
    localStorage.setItem(DRAFT + id, JSON.stringify({ time, view: toStored(view) }));
    return true;
  };
  return attempt(save) ?? false;
}

/** For this tab. `history.state` would not do: Chromium can drop it in a quick reload. */
export function noteOpenDraft(id = ""): void {
  attempt(() => sessionStorage.setItem(OPEN_DRAFT, id));
}

export function draftBeforeReload(): Draft | undefined {
  const [arrival] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  const id = arrival?.type === "reload" && attempt(() => sessionStorage.getItem(OPEN_DRAFT));
  return id ? drafts().find((draft) => draft.id === id) : undefined;
}

/** It is also an attribute of the document, for the styles. */
function preference(name: string, initial: string) {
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
