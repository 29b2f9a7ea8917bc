// Opens what the address names: on arrival, and after Back, Forward or a link within the page.

import { notifyNotOpened, open, openAsDraft } from "./actions";
import { drafts, hasDraft, readDraft } from "./drafts";
import { viewOfLink } from "./link";
import { cancelMirror, DRAFT_HASH, type Entry, onPageHide } from "./mirror";
import { documentId, EXAMPLE, isEmbedded, view } from "./root";
import { draftBeforeReload } from "./tab";
import type { View } from "./view";

/** False if there is no such draft, or it cannot be read. */
async function resumeDraft(id: string | undefined): Promise<boolean> {
  const kept = id && !IS_VIEWER && (await readDraft(id).catch(() => undefined));
  if (kept) openAsDraft(kept, id, false);
  return Boolean(kept);
}

async function largeView(id: string, entry: Entry | null): Promise<View> {
  const isOpen = id === documentId.peek();
  if (!isOpen && !hasDraft(id))
    throw new Error(
      "This address names a document that is too large for a link, and this browser does not keep it. Ask for a saved file.",
    );
  const kept = isOpen ? view.peek() : await readDraft(id);
  return entry?.settings ? { ...kept, ...entry.settings } : kept;
}

async function openAddress(): Promise<void> {
  const { hash } = location;
  const entry: Entry | null = history.state;
  const named = hash.startsWith(DRAFT_HASH)
    ? await largeView(hash.slice(DRAFT_HASH.length), entry)
    : await viewOfLink(hash);
  if (hash === location.hash) open(named, { id: entry?.document, asStep: false });
}

const namesView = (): boolean => location.hash.length > 1;

function onNavigation(): void {
  cancelMirror();
  if (namesView()) openAddress().catch(notifyNotOpened);
}

/** Gives the view of a saved page, or a served file, if there is one. */
type GivenView = () => Promise<View | undefined>;

async function openUnnamed(given?: View): Promise<void> {
  if (given || !(await resumeDraft(drafts()[0]?.id))) open(given ?? EXAMPLE, { asStep: false });
}

/** The given view is opened if the address names none. */
export async function startNavigation(givenView: GivenView): Promise<void> {
  addEventListener("popstate", onNavigation);
  addEventListener("pagehide", onPageHide);
  // A reload can come before the address has caught up with the typing.
  if (!isEmbedded && (await resumeDraft(draftBeforeReload()))) return;
  // A saved page keeps no drafts: its large document is the one that it was given.
  const isNamed = namesView() && !(IS_VIEWER && location.hash.startsWith(DRAFT_HASH));
  try {
    await (isNamed ? openAddress() : openUnnamed(await givenView()));
  } catch (error) {
    await openUnnamed(await givenView().catch(() => undefined));
    cancelMirror(); // the address keeps the bad link, for the user to look at
    notifyNotOpened(error);
  }
}
