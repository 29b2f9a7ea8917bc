// What a saved page holds beside its view: the code of its course's lessons, and recordings of runs.
import * as v from "valibot";
import { RecordedRunSchema } from "../run/recorded-run";
import { savedHandout } from "../share/saved-page";

/** By version, in base64. */
const Compiled = v.record(v.string(), v.string());

const HandoutSchema = v.object({
  /** The Markdown that `lessons` belong to. Empty for the built-in course. */
  course: v.string(),
  /** By id. */
  lessons: v.record(v.string(), v.object({ compiled: Compiled, other: v.optional(Compiled) })),
  runs: v.array(RecordedRunSchema),
});

export type Handout = v.InferOutput<typeof HandoutSchema>;

let read: Handout | undefined;

/** Of this page. It is empty on the site, and in a page that was saved without one. */
export function handoutOfPage(): Handout {
  if (!read) {
    const parsed = v.safeParse(HandoutSchema, savedHandout());
    read = parsed.success ? parsed.output : { course: "", lessons: {}, runs: [] };
  }
  return read;
}
