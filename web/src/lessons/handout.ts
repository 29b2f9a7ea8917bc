// What a saved page holds beside its view: the code of its course's lessons, and recordings of runs.
import * as v from "valibot";
import { hashOf } from "../engine/fingerprint";
import { RecordedRunSchema } from "../run/recorded-run";
import { savedHandout } from "../share/saved-page";

/** By version: the code in base64, or why there is none. */
const Code = v.object({
  compiled: v.record(v.string(), v.string()),
  problems: v.record(v.string(), v.object({ message: v.string() })),
});

const HandoutSchema = v.object({
  /** The Markdown that `lessons` belong to. Empty for the built-in course. */
  course: v.string(),
  /** By id. */
  lessons: v.record(v.string(), v.object({ own: Code, other: v.optional(Code) })),
  runs: v.array(RecordedRunSchema),
  /** What the Compiler tab shows, by `stagesKey`. */
  stages: v.record(v.string(), v.looseObject({})),
});

export type Handout = v.InferOutput<typeof HandoutSchema>;
export type LessonCode = Handout["lessons"][string];

let read: Handout | undefined;

/** It is empty in a page that was saved without one. */
export function handoutOfPage(): Handout {
  if (!read) {
    const parsed = v.safeParse(HandoutSchema, savedHandout());
    read = parsed.success ? parsed.output : { course: "", lessons: {}, runs: [], stages: {} };
  }
  return read;
}

/** `id` is that of the chosen function. */
export const stagesKey = (python: string, source: string, id: number): string =>
  `${python} ${id} ${hashOf(source)}`;

/** Undefined unless the page was saved with this code's Compiler tab open. */
export const savedStages = (python: string, source: string, id: number): object | undefined =>
  handoutOfPage().stages[stagesKey(python, source, id)];
