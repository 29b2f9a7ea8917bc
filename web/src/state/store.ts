// The one view, and how it is mirrored in the address, the history and the drafts.
import { signal } from "@preact/signals";
import example from "./example.py.txt?raw";
import { linkFor, viewOfLink } from "./link";
import { dismiss, notify, notifyError } from "./notices";
import { type Draft, draftBeforeReload, drafts, noteOpenDraft, saveDraft } from "./storage";
import { BLANK, DEFAULT_PYTHON, type Focus, PYTHONS, type View } from "./view";

export const EXAMPLE: View = { ...BLANK, source: example };
export const isEmbedded = new URLSearchParams(location.search).has("embed");

export const view = signal<View>(BLANK);
export const hover = signal<Focus | undefined>(undefined);

// Browsers refuse much longer addresses.
const MOST_ADDRESS = 1_000_000;
const QUIET_TIME = 200;

/** Set once the user has written something. Each view that is opened starts a draft of its own. */
let draftId: string | undefined;
let isDraftBehind = false;
let mirrored: View | undefined;
let pendingEntry = false;
/** A passing change that the address does not hold yet. */
let unmirrored: View | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;

function keepDraft(): void {
  if (!draftId || view.peek() === mirrored) return;
  isDraftBehind = !saveDraft({ id: draftId, time: Date.now(), view: view.peek() });
  if (isDraftBehind)
    notify({
      topic: "draft",
      text: "The browser would not keep this draft. Copy a link or save a file to keep it.",
    });
}

async function addressOf(shown: View): Promise<string> {
  const link = await linkFor(shown).catch(() => "");
  return (
    location.pathname + (isEmbedded ? "?embed" : "") + (link.length < MOST_ADDRESS ? link : "")
  );
}

async function mirror(): Promise<void> {
  const current = view.peek();
  const { href } = location;
  keepDraft();
  const left = pendingEntry && unmirrored && (await addressOf(unmirrored));
  const address = await addressOf(current);
  // Meanwhile the user may have typed on, or followed another link.
  if (current !== view.peek() || href !== location.href) return;
  if (left) history.replaceState(null, "", left);
  const adds = pendingEntry && address !== location.pathname + location.search + location.hash;
  history[adds ? "pushState" : "replaceState"](null, "", address);
  pendingEntry = false;
  unmirrored = undefined;
  mirrored = current;
}

function show(next: View, delay: number): void {
  view.value = next;
  clearTimeout(timer);
  timer = setTimeout(mirror, delay);
}

/** A passing change, which Back does not stop at. */
export function adjust(change: Partial<View>): void {
  show({ ...view.peek(), ...change }, QUIET_TIME);
  if (!pendingEntry) unmirrored = view.peek();
}

export function edit(change: Partial<View>): void {
  draftId ??= `${Date.now()}-${Math.random().toString(36).slice(2)}`;
  dismiss("open");
  adjust(change);
}

/** A step that Back undoes. */
export function step(change: Partial<View>): void {
  pendingEntry = true;
  show({ ...view.peek(), ...change }, 0);
}

function remarkOnVersions({ made, python }: View): void {
  const running = Object.values(RUNTIMES).map(({ exact }) => exact);
  const now = (exact: string): string =>
    running.find((one) => one.split(".")[1] === exact.split(".")[1]) ?? "not available";
  const remarks = [
    ...(made && made.opsplit !== OPSPLIT_VERSION
      ? [`opsplit ${made.opsplit} (now ${OPSPLIT_VERSION})`]
      : []),
    ...(made?.pythons ?? python.filter((one) => !PYTHONS.includes(one)))
      .filter((exact) => !running.includes(exact))
      .map((exact) => `Python ${exact} (now ${now(exact)})`),
  ];
  if (remarks.length)
    notify({
      topic: "open",
      text: `This was made with ${remarks.join(" and ")}, so the bytecode may differ from what its author saw.`,
    });
}

export function open(
  opened: View,
  { id, asStep = true }: { id?: string; asStep?: boolean } = {},
): void {
  keepDraft();
  draftId = id;
  pendingEntry = asStep;
  hover.value = undefined;
  dismiss("open");
  remarkOnVersions(opened);
  const python = PYTHONS.filter((one) => opened.python.includes(one));
  mirrored = { ...opened, python: python.length ? python : [DEFAULT_PYTHON], made: undefined };
  show(mirrored, 0);
}

export const openDraft = ({ view, id }: Draft, asStep = true): void => open(view, { id, asStep });

async function openAddress(isStart: boolean): Promise<void> {
  const { hash } = location;
  // A reload can come before the address has caught up with the typing.
  const newer = isStart && !isEmbedded ? draftBeforeReload() : undefined;
  const openFallback = (): void => {
    const draft = newer ?? drafts()[0];
    if (draft) openDraft(draft, false);
    else open(EXAMPLE, { asStep: false });
  };
  clearTimeout(timer);
  unmirrored = undefined;
  if (newer || hash.length < 2) return isStart ? openFallback() : undefined;
  try {
    const linked = await viewOfLink(hash);
    // Going back must not let an older state overwrite the draft that came of it.
    if (hash === location.hash) open(linked, { asStep: false });
  } catch (error) {
    if (isStart) openFallback();
    clearTimeout(timer); // the address keeps the bad link, for the user to look at
    notifyError("open", error);
  }
}

export function startStore(): Promise<void> {
  addEventListener("popstate", () => openAddress(false));
  addEventListener("pagehide", () => {
    keepDraft();
    if (!isEmbedded) noteOpenDraft(isDraftBehind ? undefined : draftId);
  });
  return openAddress(true);
}
