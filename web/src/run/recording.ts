// Runs a copy of the code that has probes in it, for the stepper's values and for counts.
import type { StackSlot } from "../../../wasm/report";
import type { Outcome } from "../engine/columns";
import { askAbout, type Side } from "../engine/core";
import type { Annotation, Annotations } from "../model/annotations";
import type { Transcript } from "./transcript";
import type { Runner } from "./verdict";

/** A probe, as the core describes it. */
export interface Site {
  code: number;
  /** Of the instructions that run before the next probe. */
  offsets: number[];
  depth: number;
  pops: number;
  catches: boolean;
  starts: boolean;
  leaves?: "returns" | "raises" | "suspends";
  /** The top few, from the top. One that may be NULL is not taken. */
  slots?: (Pick<StackSlot, "kind" | "what"> & { taken: boolean })[];
  variables?: { name: string; cell: boolean }[];
}

export interface Recording {
  sites: Site[];
  transcript: Transcript;
}

interface SpecialisedForm {
  opcode: number;
  name: string;
  help: string;
}

export const SIDES = ["original", "rewritten"] as const;

const listingsOn = ({ report }: Outcome, side: Side) =>
  side === "original" ? [report.original ?? []].flat() : report.pieces;

function cellsOf({ slots = [], variables = [] }: Site): number[] {
  const taken = slots.filter((slot) => slot.taken).length;
  return variables.flatMap(({ cell }, nth) => (cell ? taken + nth : []));
}

export async function record(
  outcome: Outcome,
  side: Side,
  run: Runner,
  probes = "steps",
): Promise<Recording> {
  const functions = listingsOn(outcome, side).map(({ id }) => `@${id}`);
  const { report, output } = await askAbout<{ sites: Site[] }>(outcome, side, "probe", {
    function: functions,
    probes,
  });
  return {
    sites: report.sites,
    transcript: await run(output, { cells: report.sites.map(cellsOf) }),
  };
}

/** By code and offset. Probes change what is specialised, so that is read from a run without them. */
async function annotateSide(
  outcome: Outcome,
  side: Side,
  run: Runner,
): Promise<Map<string, Annotation>> {
  const listings = listingsOn(outcome, side);
  const pyc = side === "original" ? (outcome.input as Uint8Array) : outcome.output;
  const [{ sites, transcript }, plain, table] = await Promise.all([
    record(outcome, side, run, "counts"),
    run(pyc, { inspected: listings.map(({ id }) => id) }),
    askAbout<{ opcodes: SpecialisedForm[] }>(outcome, "original", "specialised", {
      python: outcome.report.python,
    }),
  ]);
  const cutShort = transcript.cutShort ?? plain.cutShort;
  if (cutShort) throw new Error(`Nothing could be counted. ${cutShort}`);
  const found = new Map<string, Annotation>();
  for (const [nth, { code, offsets }] of sites.entries())
    for (const offset of offsets)
      found.set(`${code} ${offset}`, { count: transcript.counts?.[nth] });
  const forms = new Map(table.report.opcodes.map((form) => [form.opcode, form]));
  for (const [nth, { id, instructions }] of listings.entries())
    for (const { offset } of instructions) {
      const form = forms.get(
        Number.parseInt(plain.adaptive?.[nth]?.slice(2 * offset, 2 * offset + 2) ?? "", 16),
      );
      const key = `${id} ${offset}`;
      if (form) found.set(key, { ...found.get(key), specialised: form.name, sentence: form.help });
    }
  return found;
}

export async function annotate(outcome: Outcome, run: Runner): Promise<Annotations> {
  const original = await annotateSide(outcome, "original", run);
  const rewritten = await annotateSide(outcome, "rewritten", run);
  const { report } = outcome;
  return {
    python: report.python,
    at: (piece, offset) =>
      piece === undefined
        ? original.get(`${report.original?.id} ${offset}`)
        : rewritten.get(`${report.pieces[piece]?.id} ${offset}`),
  };
}
