// The documents that the browser keeps. Each has a record in localStorage, which can be written
// while the page closes. A large one's contents are in IndexedDB, where there is room for them.
import { signal } from "@preact/signals";
import { createStore, del, get, set } from "idb-keyval";
import { dataOf, sourceOf } from "./input";
import { attempt } from "./storage";
import { type Contents, haveSameContents, sizeOf, toStored, type View, viewFrom } from "./view";

const PREFIX = "opsplit.draft.v1.";
/** In characters. localStorage holds about five million in all. */
const MOST_IN_RECORD = 200_000;
const MOST_PREVIEW = 2000;

interface DraftRecord {
  time: number;
  /** In the stored form. */
  view: object;
  /** Present if the view's contents are in IndexedDB. */
  large?: { kind: string; size: number; preview: string };
}

/** Enough to tell one from another. */
export interface Draft {
  id: string;
  time: number;
  kind: string;
  file: string;
  size: number;
  /** Its text, or the start of a long one. */
  preview: string;
}

const largeContents = createStore("opsplit", "drafts");
/** What was last put in IndexedDB, so that a click in a large log does not write it again. */
let lastLarge: { id: string; contents: Contents; written: Promise<void> } | undefined;

/** Goes up when this tab or another changes a draft. */
const revision = signal(0);
function noteChange(): void {
  revision.value = revision.peek() + 1;
}
addEventListener("storage", noteChange);

const recordOf = (id: string): DraftRecord => JSON.parse(localStorage[PREFIX + id]);

function describe(view: View): NonNullable<DraftRecord["large"]> {
  const { input } = view;
  const preview = ("text" in input ? input.text : sourceOf(input)).slice(0, MOST_PREVIEW);
  return { kind: input.kind, size: dataOf(input).length, preview };
}

function draftOf(id: string): Draft {
  const { time, view: stored, large } = recordOf(id);
  const view = viewFrom(large ? { source: "", ...stored } : stored);
  return { id, time, file: view.file, ...(large ?? describe(view)) };
}

/** The newest first. A component that calls this is drawn again when they change. */
export function drafts(): Draft[] {
  revision.value;
  const keys = attempt(() => Object.keys(localStorage)) ?? [];
  return keys
    .filter((key) => key.startsWith(PREFIX))
    .flatMap((key) => attempt(() => draftOf(key.slice(PREFIX.length))) ?? [])
    .sort((a, b) => b.time - a.time);
}

export const hasDraft = (id: string): boolean =>
  attempt(() => PREFIX + id in localStorage) ?? false;

export async function readDraft(id: string): Promise<View> {
  const { view: stored, large } = recordOf(id);
  if (!large) return viewFrom(stored);
  const contents = await get<object>(id, largeContents);
  if (!contents) throw new Error("the browser no longer has its contents");
  const view = viewFrom({ ...stored, ...contents });
  lastLarge = { id, contents: view, written: Promise.resolve() };
  return view;
}

function writeRecord(id: string, record: Omit<DraftRecord, "time">): void {
  localStorage.setItem(PREFIX + id, JSON.stringify({ time: Date.now(), ...record }));
  noteChange();
}

async function saveLarge(id: string, view: View): Promise<void> {
  const { source, log, pyc, capture, sources, compiled, course, other, ...settings } =
    toStored(view);
  const contents = { source, log, pyc, capture, sources, compiled, course, other };
  if (lastLarge?.id !== id || !haveSameContents(lastLarge.contents, view))
    lastLarge = { id, contents: view, written: set(id, contents, largeContents) };
  await lastLarge.written;
  writeRecord(id, { view: settings, large: describe(view) });
}

function forgetLarge(id: string): void {
  if (lastLarge?.id === id) lastLarge = undefined;
  if (attempt(() => recordOf(id).large)) del(id, largeContents).catch(() => {});
}

/** A small one is written before this returns. It rejects if the browser would not keep it. */
export async function saveDraft(id: string, view: View): Promise<void> {
  if (sizeOf(view) > MOST_IN_RECORD) return saveLarge(id, view);
  forgetLarge(id);
  writeRecord(id, { view: toStored(view) });
}

export function deleteDraft(id: string): void {
  forgetLarge(id);
  localStorage.removeItem(PREFIX + id);
  noteChange();
}
