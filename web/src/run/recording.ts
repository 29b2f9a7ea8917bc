// Runs a copy of the code that has the stepper's probes in it.
import * as v from "valibot";
import { askAbout } from "../engine/core";
import type { Runner } from "./job";
import { listingsOf, type Program } from "./run";
import { TranscriptSchema } from "./transcript";

const count = v.optional(v.number(), 0);
const list = <Item extends v.GenericSchema>(item: Item) => v.optional(v.array(item), () => []);

/** A probe, as the core describes it. Only one that stands "before" has more than `code`. */
const Site = v.object({
  code: v.number(),
  when: v.picklist(["entry", "before", "escape"]),
  /** Of the instructions that run before the next probe. */
  offsets: list(v.number()),
  depth: count,
  pops: count,
  catches: v.optional(v.boolean(), false),
  leaves: v.optional(v.picklist(["returns", "raises", "suspends", "delegates"])),
  /** The top few, from the top. One that may be NULL is not taken. */
  slots: list(v.object({ kind: v.string(), what: v.string(), taken: v.boolean() })),
  variables: list(v.object({ name: v.string(), cell: v.boolean() })),
});

export const RecordingSchema = v.object({ sites: v.array(Site), transcript: TranscriptSchema });

export type Site = v.InferOutput<typeof Site>;
export type Recording = v.InferOutput<typeof RecordingSchema>;

function cellsOf({ slots, variables }: Site): number[] {
  const taken = slots.filter((slot) => slot.taken).length;
  return variables.flatMap(({ cell }, nth) => (cell ? taken + nth : []));
}

export async function record(program: Program, run: Runner): Promise<Recording> {
  const { report, output } = await askAbout<{ sites: unknown }>(
    program.outcome,
    program.side,
    "probe",
    { function: listingsOf(program).map(({ id }) => `@${id}`), probes: "steps" },
  );
  const sites = v.parse(v.array(Site), report.sites);
  const forRecorder = sites.map((site) => ({ when: site.when, cells: cellsOf(site) }));
  return { sites, transcript: await run(output, { sites: forRecorder }) };
}
