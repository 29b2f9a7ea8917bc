// A run as a saved page holds it: its results, and a fingerprint of the code that gave them.
import * as v from "valibot";
import { assemblyOf } from "../engine/core";
import { hashOf } from "../engine/fingerprint";
import { ASPECTS } from "./aspects";
import { RecordingSchema } from "./recording";
import { type Program, pycOf, type Run } from "./run";
import { TranscriptSchema } from "./transcript";

const Aspects = v.array(v.picklist(ASPECTS));
const note = v.optional(v.string());
const Annotation = v.object({
  count: v.optional(v.number()),
  uncounted: note,
  specialised: note,
  sentence: note,
});

export const RecordedRunSchema = v.object({
  fingerprint: v.string(),
  transcripts: v.array(TranscriptSchema),
  verdict: v.optional(
    v.object({ differing: Aspects, varying: Aspects, remarks: v.array(v.string()) }),
  ),
  recordings: v.optional(v.array(RecordingSchema)),
  totals: v.optional(v.array(v.union([v.number(), v.string()]))),
  annotated: v.optional(v.array(v.record(v.string(), Annotation))),
});

export type RecordedRun = v.InferOutput<typeof RecordedRunSchema>;

/** Marshal's bytes vary from one compilation to the next, so the code is taken as text. */
export async function fingerprintOf(programs: Program[]): Promise<string> {
  const parts = programs.map(async (program) => [
    await assemblyOf(pycOf(program)),
    program.outcome.report.function,
    program.call,
  ]);
  return hashOf(JSON.stringify(await Promise.all(parts)));
}

export async function recordedFrom(run: Run): Promise<RecordedRun> {
  const { programs, transcripts, verdict, recordings, totals, annotated } = run;
  const fingerprint = await fingerprintOf(programs);
  return { fingerprint, transcripts, verdict, recordings, totals, annotated };
}
