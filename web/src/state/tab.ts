// This tab's identity. A document's id starts with that of the tab that opened it, and a tab writes
// only the drafts of its own documents, so no tab can overwrite what another wrote.
import { attempt } from "./storage";

const KEY = "opsplit.tab";

interface Note {
  tab: string;
  /** The document that was open, if its draft was up to date. */
  draft?: string;
}

const randomId = (): string => Math.random().toString(36).slice(2, 12);

// The note is there only between one page and the next, because a duplicated tab gets a copy of
// sessionStorage and must not get the same identity.
function takeNote(): Note | undefined {
  const note = sessionStorage.getItem(KEY);
  sessionStorage.removeItem(KEY);
  return note ? JSON.parse(note) : undefined;
}

const note = attempt(takeNote);
const tab = note?.tab ?? randomId();
addEventListener("pageshow", ({ persisted }) => persisted && attempt(takeNote));

/** For the next page in this tab. `history.state` would not do: a quick reload can drop it. */
export function leaveNote(draft: string | undefined): void {
  attempt(() => sessionStorage.setItem(KEY, JSON.stringify({ tab, draft })));
}

export function draftBeforeReload(): string | undefined {
  const [arrival] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  return arrival?.type === "reload" ? note?.draft : undefined;
}

export const newDocumentId = (): string => `${tab}-${randomId()}`;
export const isOwnDocument = (id: string): boolean => id.startsWith(`${tab}-`);
