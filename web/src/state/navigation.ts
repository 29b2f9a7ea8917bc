// Opens what the address names: on arrival, and after Back, Forward or a link within the page.
import { DRAFT_HASH, type Entry } from "./address";
import { EXAMPLE } from "./examples";
import { viewOfLink } from "./link";
import { toStored, type View, viewFrom } from "./view";
import type { Workspace } from "./workspace";
import { contentsDigest, putTogether, takeApart } from "./writing";

const NOT_KEPT =
  "This address names a document that is too large for a link, and this browser does not keep it. Ask for a saved file.";

/** The open view or a draft, if one has contents with that digest. */
async function holderOf({ main, drafts }: Workspace, contents: string): Promise<View | undefined> {
  if (contentsDigest(main.view.peek()) === contents) return main.view.peek();
  const draft = drafts.list().find((one) => one.contents === contents);
  return draft && drafts.read(draft.id);
}

/** An entry's settings fit only the contents that it had. Otherwise the draft opens as it is now. */
async function largeView(workspace: Workspace, id: string, entry: Entry | null): Promise<View> {
  const holder = entry?.large && (await holderOf(workspace, entry.large.contents));
  if (entry?.large && holder)
    return viewFrom(putTogether(takeApart(toStored(holder)).contents, entry.large.settings));
  if (!workspace.drafts.has(id)) throw new Error(NOT_KEPT);
  return workspace.drafts.read(id);
}

async function openAddress(workspace: Workspace): Promise<void> {
  const { history } = workspace.browser;
  const [hash, entry] = [history.hash(), history.state() as Entry | null];
  const isLarge = hash.startsWith(DRAFT_HASH);
  const named = isLarge
    ? await largeView(workspace, hash.slice(DRAFT_HASH.length), entry)
    : await viewOfLink(hash);
  if (hash !== history.hash()) return;
  const keeping = isLarge || entry?.isDraft ? "borrowed" : "no";
  workspace.open(named, { id: entry?.document, asStep: false, keeping });
}

const namesView = ({ browser }: Workspace): boolean => browser.history.hash().length > 1;

/** False if the page was not reloaded, or what was open cannot be read. */
async function openAsBeforeReload(workspace: Workspace): Promise<boolean> {
  const left = workspace.tab.beforeReload;
  if (!left) return false;
  try {
    const view = left.view ? viewFrom(left.view) : await workspace.drafts.read(left.draft ?? "");
    workspace.open(view, { id: left.document, asStep: false, keeping: left.keeping });
    return true;
  } catch {
    return false;
  }
}

async function openUnnamed(workspace: Workspace, given: View | undefined): Promise<void> {
  const [newest] = given || IS_VIEWER ? [] : workspace.drafts.list();
  const kept = newest && (await workspace.drafts.read(newest.id).catch(() => undefined));
  if (kept) workspace.open(kept, { asStep: false, keeping: "borrowed" });
  else workspace.open(given ?? EXAMPLE, { asStep: false });
}

/** Gives the view of a saved page, or a served file, if there is one. */
export type GivenView = () => Promise<View | undefined>;

async function openNamedOr(workspace: Workspace, givenView: GivenView): Promise<void> {
  // A saved page keeps no drafts: its large document is the one that it was given.
  const isGiven = IS_VIEWER && workspace.browser.history.hash().startsWith(DRAFT_HASH);
  const isFirst = !workspace.main.id.peek();
  if (namesView(workspace) && !(isGiven && isFirst)) await openAddress(workspace);
  else await openUnnamed(workspace, await givenView());
}

function onNavigation(workspace: Workspace, givenView: GivenView): void {
  workspace.keeper.save(workspace.main.view.peek());
  workspace.address.leaveAlone();
  openNamedOr(workspace, givenView).catch(workspace.sayNotOpened);
}

/** The given view is opened if the address names none. */
export async function startNavigation(workspace: Workspace, givenView: GivenView): Promise<void> {
  workspace.browser.on("popstate", () => onNavigation(workspace, givenView));
  if (await openAsBeforeReload(workspace)) return;
  try {
    await openNamedOr(workspace, givenView);
  } catch (error) {
    await openUnnamed(workspace, await givenView().catch(() => undefined));
    workspace.address.leaveAlone(); // it keeps the bad link, for the user to look at
    workspace.sayNotOpened(error);
  }
}
