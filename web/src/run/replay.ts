// A saved page has no Python. In the place of a run, it plays back a recording of the same code.
import { handoutOfPage } from "../lessons/handout";
import { fingerprintOf, type RecordedRun } from "./recorded-run";
import type { Control, Run } from "./run";

async function recordingOf({ programs }: Run): Promise<RecordedRun> {
  const { runs } = handoutOfPage();
  const fingerprint = await fingerprintOf(programs);
  const found = runs.find((one) => one.fingerprint === fingerprint);
  if (found) return found;
  const lacking = runs.length ? " It holds no recording of this code and this call." : "";
  throw new Error(`A saved page has no Python, so it cannot run anything.${lacking}`);
}

export async function execute(run: Run, { update }: Control): Promise<void> {
  const { transcripts, verdict, recordings, totals, annotated } = await recordingOf(run);
  update({ transcripts, verdict, totals, annotated });
  if (!run.records) return;
  if (!recordings) throw new Error("This recording has no steps.");
  update({ recordings });
}

/** The counts came with the recording, if it has any. */
export async function annotate(): Promise<void> {}

export function prepare(): void {}
