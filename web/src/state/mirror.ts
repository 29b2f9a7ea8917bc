// Copies the open document to the address, the browser's history and its draft, a moment after
// each change. navigation.ts reads them back.

import { saveDraft } from "./drafts";
import { linkFor } from "./link";
import { dismiss, notify } from "./notices";
import { documentId, isEmbedded, view } from "./root";
import { leaveNote } from "./tab";
import { type Contents, haveSameContents, type Settings, takeApart, type View } from "./view";

/** The address of a document that is too large for a link: this, and the id of its draft. */
export const DRAFT_HASH = "#draft.";
// Browsers refuse much longer addresses.
const MOST_ADDRESS = 1_000_000;
const QUIET_TIME = 200;

/** What `history.state` holds. */
export interface Entry {
  document: string;
  /** Where the address is too short to hold them. */
  settings?: Settings;
}

// A saved page may stand in a notebook's frame, whose address and history are not its own.
const hasAddress = !IS_VIEWER || (window === top && /^(file|https?):$/.test(location.protocol));

let timer: ReturnType<typeof setTimeout> | undefined;
/** Whether the open document is kept as a draft. One that is only looked at is not. */
let isKept = false;
/** The view that the draft holds, or will hold in a moment. */
let saved: View | undefined;
let isSaveRefused = false;
/** Whether the next address is a new entry of the history. */
let isStepPending = false;
/** A passing change that the current entry does not hold yet. */
let unmirrored: { id: string; view: View } | undefined;
/** Spares compressing megabytes again at every click, only to find them too long again. */
let tooLong: Contents | undefined;

// ---- The draft ----

async function updateDraft(): Promise<void> {
  if (IS_VIEWER || !isKept || view.peek() === saved) return;
  saved = view.peek();
  try {
    await saveDraft(documentId.peek(), saved);
    isSaveRefused = false;
    dismiss("draft");
  } catch {
    isSaveRefused = true;
    notify({
      topic: "draft",
      lasts: "document",
      text: "The browser would not keep this draft. Copy a link, save a file, or delete other drafts under File.",
    });
  }
}

export function keepAsDraft(wanted = true): void {
  isKept = wanted;
}

/** To be called before another document or an earlier entry takes the place of what is open. */
export function leaveDocument(): void {
  updateDraft();
  isKept = false;
  isSaveRefused = false;
}

/** Says that the view just opened is what its draft holds. */
export function continueDraft(): void {
  isKept = true;
  saved = view.peek();
}

export function onPageHide(): void {
  updateDraft();
  leaveNote(isKept && !isSaveRefused ? documentId.peek() : undefined);
}

// ---- The address ----

async function linkIfShort(shown: View): Promise<string | undefined> {
  if (tooLong && haveSameContents(tooLong, shown)) return undefined;
  const link = await linkFor(shown).catch(() => undefined);
  if (link && link.length < MOST_ADDRESS) return link;
  tooLong = shown;
  return undefined;
}

async function entryFor(id: string, shown: View): Promise<{ state: Entry; address: string }> {
  const page = location.pathname + (isEmbedded ? location.search : "");
  const link = await linkIfShort(shown);
  if (link) return { state: { document: id }, address: page + link };
  const { settings } = takeApart(shown);
  return { state: { document: id, settings }, address: page + DRAFT_HASH + id };
}

function isCurrentEntry({ state, address }: { state: Entry; address: string }): boolean {
  const current = location.pathname + location.search + location.hash;
  return address === current && JSON.stringify(state) === JSON.stringify(history.state);
}

async function mirror(): Promise<void> {
  const current = view.peek();
  const { href } = location;
  updateDraft();
  if (!hasAddress) return;
  const left = isStepPending && unmirrored && (await entryFor(unmirrored.id, unmirrored.view));
  const entry = await entryFor(documentId.peek(), current);
  // Meanwhile the user may have typed on, or followed another link.
  if (current !== view.peek() || href !== location.href) return;
  if (left) history.replaceState(left.state, "", left.address);
  if (isStepPending && !isCurrentEntry(entry)) history.pushState(entry.state, "", entry.address);
  else history.replaceState(entry.state, "", entry.address);
  isStepPending = false;
  unmirrored = undefined;
  // Only a draft can bring back a document that the address does not hold.
  if (entry.state.settings && !isKept) {
    isKept = true;
    updateDraft();
  }
}

/** A step becomes an entry of the history at once. Passing changes wait for a pause. */
export function mirrorSoon(isStep: boolean): void {
  isStepPending ||= isStep;
  if (!isStepPending) unmirrored = { id: documentId.peek(), view: view.peek() };
  clearTimeout(timer);
  timer = setTimeout(mirror, isStep ? 0 : QUIET_TIME);
}

/** Leaves the address as it is until the next change. */
export function cancelMirror(): void {
  clearTimeout(timer);
  isStepPending = false;
  unmirrored = undefined;
}
