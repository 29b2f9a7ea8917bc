// What a saved page holds beside its view: the code of its course's lessons, and recordings of runs.
import * as v from "valibot";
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
});

export type Handout = v.InferOutput<typeof HandoutSchema>;
export type LessonCode = Handout["lessons"][string];

let read: Handout | undefined;

/** It is empty in a page that was saved without one. */
export function handoutOfPage(): Handout {
  if (!read) {
    const parsed = v.safeParse(HandoutSchema, savedHandout());
    read = parsed.success ? parsed.output : { course: "", lessons: {}, runs: [] };
  }
  return read;
}
