// The actions that change the open view, or open another.
import { batch } from "@preact/signals";
import type { ChangeKind } from "./document";
import { deleteDraft, readDraft, saveDraft } from "./drafts";
import { sourceInput, sourceOf } from "./input";
import { continueDraft, keepAsDraft, leaveDocument, mirrorSoon } from "./mirror";
import { dismiss, expireNotices, messageOf, notify } from "./notices";
import { documentId, view } from "./root";
import { isOwnDocument, newDocumentId } from "./tab";
import { DEFAULT_PYTHON, PYTHONS, type View } from "./view";

/** The document that was opened from another tab's draft, whose steps are work to be kept too. */
let copiedDraft: string | undefined;

export function change(next: View, kind: ChangeKind): void {
  if (kind === "edit" || (kind === "step" && documentId.peek() === copiedDraft)) keepAsDraft();
  view.value = { ...next, source: sourceOf(next.input) };
  mirrorSoon(kind === "step");
}

/** Such as "opsplit 1.0.0 (now 1.1.0)". Carried code is as its author saw it, so needs no remark. */
function changesSinceMade({ made, python, compiled }: View): string[] {
  const minorOf = (exact: string): string => exact.split(".", 2).join(".");
  const runningFor = (exact: string): string => RUNTIMES[minorOf(exact)]?.exact ?? "not available";
  const pythons = made?.pythons ?? python.filter((one) => !PYTHONS.includes(one));
  const changes = pythons
    .filter((exact) => exact !== runningFor(exact) && !compiled[minorOf(exact)])
    .map((exact) => `Python ${exact} (now ${runningFor(exact)})`);
  if (made && made.opsplit !== OPSPLIT_VERSION)
    changes.unshift(`opsplit ${made.opsplit} (now ${OPSPLIT_VERSION})`);
  return changes;
}

function remarkOnVersions(opened: View): void {
  const changes = changesSinceMade(opened);
  if (changes.length)
    notify({
      topic: "open",
      lasts: "text",
      text: `This was made with ${changes.join(" and ")}, so the bytecode may differ from what its author saw.`,
    });
}

export interface Opening {
  /** Of a document of this tab that it is a state of. Otherwise it is a new document. */
  id?: string;
  /** Whether Back returns to what was open. */
  asStep?: boolean;
}

export function open(opened: View, { id, asStep = true }: Opening = {}): void {
  const python = PYTHONS.filter((one) => opened.python.includes(one));
  const input = opened.input.kind === "source" ? sourceInput(opened.source) : opened.input;
  leaveDocument();
  expireNotices("document");
  batch(() => {
    documentId.value = id && isOwnDocument(id) ? id : newDocumentId();
    view.value = {
      ...opened,
      input,
      source: sourceOf(input),
      python: python.length ? python : [DEFAULT_PYTHON],
      made: undefined,
    };
  });
  mirrorSoon(asStep);
  remarkOnVersions(opened);
}

/** This tab's own draft is carried on. Another tab's is copied, once the copy is changed. */
export function openAsDraft(opened: View, id: string, asStep: boolean): void {
  open(opened, { id, asStep });
  if (isOwnDocument(id)) continueDraft();
  else copiedDraft = documentId.peek();
}

export function notifyNotOpened(error: unknown): void {
  notify({ topic: "open", lasts: "text", isError: true, text: messageOf(error) });
}

export async function openDraft(id: string): Promise<void> {
  if (id === documentId.peek()) leaveDocument();
  try {
    openAsDraft(await readDraft(id), id, true);
  } catch (error) {
    notifyNotOpened(`That draft could not be opened: ${messageOf(error)}.`);
  }
}

/** The open document stays open, and is kept again only if it is edited again. */
export async function discardDraft(id: string): Promise<void> {
  const discarded = await readDraft(id).catch(() => undefined);
  const restore = (): void => {
    dismiss("discarded");
    if (discarded) saveDraft(newDocumentId(), discarded).catch(notifyNotOpened);
  };
  if (id === documentId.peek()) keepAsDraft(false);
  deleteDraft(id);
  notify({
    topic: "discarded",
    lasts: "text",
    text: "The draft was deleted.",
    action: discarded && { label: "Bring it back", run: restore },
  });
}
