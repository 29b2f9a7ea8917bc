// The courses that were written in this browser. Each is stored at every key, under an id of its
// own, and tabs that have the same one open follow each other.
import { signal } from "@preact/signals";
import * as v from "valibot";
import { attempt } from "../state/browser";

const PREFIX = "opsplit.course.v1.";

const Stored = v.pipe(v.string(), v.parseJson(), v.object({ time: v.number(), text: v.string() }));

export interface KeptCourse {
  id: string;
  time: number;
  text: string;
}

/** Those that the browser refused to store. They last as long as this page. */
const unstored = new Map<string, KeptCourse>();
export const isUnstored = signal(false);

/** Goes up when this tab or another changes a course. */
const revision = signal(0);
function noteChange(): void {
  isUnstored.value = unstored.size > 0;
  revision.value = revision.peek() + 1;
}
addEventListener("storage", ({ key }) => key?.startsWith(PREFIX) && noteChange());
addEventListener("beforeunload", (event) => unstored.size > 0 && event.preventDefault());

/** A component that calls this is drawn again when it changes. */
export function keptCourse(id: string): KeptCourse | undefined {
  revision.value;
  const stored = v.safeParse(
    Stored,
    attempt(() => localStorage.getItem(PREFIX + id)),
  );
  return unstored.get(id) ?? (stored.success ? { id, ...stored.output } : undefined);
}

/** The newest first. */
export function keptCourses(): KeptCourse[] {
  revision.value;
  const keys = attempt(() => Object.keys(localStorage)) ?? [];
  const ids = keys.filter((key) => key.startsWith(PREFIX)).map((key) => key.slice(PREFIX.length));
  const all = [...new Set([...ids, ...unstored.keys()])].flatMap((id) => keptCourse(id) ?? []);
  return all.sort((a, b) => b.time - a.time);
}

export function keepCourse(id: string, text: string): void {
  const record = { time: Date.now(), text };
  try {
    localStorage.setItem(PREFIX + id, JSON.stringify(record));
    unstored.delete(id);
  } catch {
    unstored.set(id, { id, ...record });
  }
  noteChange();
}

export function forgetCourse(id: string): void {
  unstored.delete(id);
  attempt(() => localStorage.removeItem(PREFIX + id));
  noteChange();
}

/** Gives its id. A text that is kept already is not kept twice. */
export function shelve(text: string): string {
  const same = keptCourses().find((one) => one.text === text);
  const id = same?.id ?? crypto.getRandomValues(new Uint32Array(2)).join("-");
  if (!same) keepCourse(id, text);
  return id;
}
