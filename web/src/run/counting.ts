// How often each instruction ran, and what the interpreter specialised it to.
import { askAbout } from "../engine/core";
import type { Runner } from "./job";
import { type Annotated, listingsOf, type Program, pycOf } from "./run";
import type { Transcript } from "./transcript";

interface CountingReport {
  /** Each counts for all of its `offsets`. */
  sites: { code: number; offsets: number[] }[];
  uncounted: { code: number; offset: number; reason: string }[];
}

interface SpecialisedForm {
  opcode: number;
  name: string;
  help: string;
}

function whole(transcript: Transcript): Transcript {
  if (transcript.cutShort) throw new Error(`Nothing could be counted. ${transcript.cutShort}`);
  return transcript;
}

/** In all of the program's own code. What it imports is not counted. */
async function count(
  program: Program,
  run: Runner,
): Promise<CountingReport & { counts: number[] }> {
  const { outcome, side } = program;
  const { report, output } = await askAbout<CountingReport>(outcome, side, "probe", {
    probes: "counts",
  });
  const { counts = [] } = whole(await run(output, { counters: report.sites.length }));
  return { ...report, counts };
}

const sum = (sites: CountingReport["sites"], counts: number[]): number =>
  sites.reduce((total, { offsets }, nth) => total + offsets.length * (counts[nth] ?? 0), 0);

export async function totalOf(program: Program, run: Runner): Promise<number> {
  const { sites, counts } = await count(program, run);
  return sum(sites, counts);
}

/** Probes change what is specialised, so that is read from a run without them. */
async function specialisedForms(program: Program, run: Runner): Promise<Annotated> {
  const { outcome } = program;
  const listings = listingsOf(program);
  const { report } = await askAbout<{ opcodes: SpecialisedForm[] }>(
    outcome,
    "original",
    "specialised",
    { python: outcome.report.python },
  );
  const found: Annotated = {};
  if (!report.opcodes.length) return found;
  const inspected = listings.map(({ id }) => id);
  const { adaptive = [] } = whole(await run(pycOf(program), { inspected }));
  const forms = new Map(report.opcodes.map((form) => [form.opcode, form]));
  for (const [nth, { id, instructions }] of listings.entries())
    for (const { offset } of instructions) {
      const opcode = Number.parseInt(adaptive[nth]?.slice(2 * offset, 2 * offset + 2) ?? "", 16);
      const form = forms.get(opcode);
      if (form) found[`${id} ${offset}`] = { specialised: form.name, sentence: form.help };
    }
  return found;
}

/** For the code that the page shows. */
export async function annotationsOf(
  program: Program,
  run: Runner,
): Promise<{ annotated: Annotated; total: number }> {
  const { sites, uncounted, counts } = await count(program, run);
  const forms = await specialisedForms(program, run);
  const counted: Annotated = {};
  for (const [nth, { code, offsets }] of sites.entries())
    for (const offset of offsets) counted[`${code} ${offset}`] = { count: counts[nth] };
  for (const { code, offset, reason } of uncounted)
    counted[`${code} ${offset}`] = { uncounted: reason };
  const annotated: Annotated = {};
  for (const { id, instructions } of listingsOf(program))
    for (const { offset } of instructions) {
      const key = `${id} ${offset}`;
      // What has neither a probe nor a reason is unreachable.
      annotated[key] = { ...(counted[key] ?? { count: 0 }), ...forms[key] };
    }
  return { annotated, total: sum(sites, counts) };
}
