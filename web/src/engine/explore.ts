// Asks the core for all that one version shows of a view: its function, split as the view says.
import type { Input, Options } from "../../../wasm/opsplit";
import type { ExploreReport } from "../../../wasm/report";
import type { Document } from "../state/document";
import example from "../state/example.py.txt?raw";
import type { OffsetBreak, View } from "../state/view";
import { compilerFor, MOST_SOURCE } from "./compiler";
import type { Problem } from "./compiler.worker";
import { ask, askAboutSource, findBreaks } from "./core";
import { checkEdits, type Edit } from "./edit-check";
import type { Found } from "./places";
import { type Key, optionsOf } from "./request";

export interface Outcome {
  doc: Document;
  /** Of the request that made it. See Document.isCurrent. */
  key: Key;
  view: View;
  report: ExploreReport;
  input: Input;
  /** The rewritten module. */
  output: Uint8Array<ArrayBuffer>;
  options: Options;
  /** Whether `input` came with the view, and the page has not compiled the same from the source. */
  isCarried: boolean;
  /** Where the view's `at` and `skipAt` are in this code. */
  found: (Found & { stored: OffsetBreak })[];
  /** Those of `at` whose instruction is no longer there. */
  staleBreaks: OffsetBreak[];
  /** The view's edited assembly for this version. */
  edits: Edit[];
}

export interface Request {
  doc: Document;
  /** In which the core keeps the input parsed. */
  slot: string;
  key: Key;
  view: View;
  /** Absent for a file or a log, which says its own version. */
  python?: string;
}

type Explored = Pick<Outcome, "report" | "output" | "options">;

async function explore({ slot }: Request, input: Input, options: Options): Promise<Explored> {
  return { ...(await ask<ExploreReport>("explore", input, options, slot)), options };
}

function outcomeOf({ doc, key, view }: Request, input: Input, explored: Explored): Outcome {
  const nothingAmiss = { isCarried: false, found: [], staleBreaks: [], edits: [] };
  return { doc, key, view, input, ...explored, ...nothingAmiss };
}

/** A log or a capture, which is shown as it is. */
export async function exploreRecord(request: Request, input: Input): Promise<Outcome> {
  const { function: name, python, bytes } = optionsOf(request.view);
  const reading = request.view.input.kind === "log" ? { python } : { bytes };
  const options = { ...reading, log: true, function: name };
  return outcomeOf(request, input, await explore(request, input, options));
}

type Spot = { function: string; offset: number };
const toOption = (spot: Spot): string => `${spot.function}:${spot.offset}`;
export const isSameSpot = (one: Spot, other: Spot): boolean =>
  one.function === other.function && one.offset === other.offset;

/** The core switches markers off by the line, so the others on such a line are set again. */
async function withoutMarkers(
  request: Request,
  pyc: Uint8Array,
  { report, options }: Explored,
  skipped: Spot[],
): Promise<Explored> {
  const markers = report.breaks.filter(({ marker }) => marker);
  const isSkipped = (marker: Spot): boolean => skipped.some((one) => isSameSpot(one, marker));
  const lines = markers.filter(isSkipped).flatMap(({ line }) => line ?? []);
  const others = markers.filter((one) => lines.includes(one.line ?? 0) && !isSkipped(one));
  const explored = await explore(request, pyc, {
    ...options,
    skipMarker: [...request.view.skipMarkers, ...lines],
    at: [options.at ?? [], others.map(toOption)].flat(),
  });
  for (const one of explored.report.breaks)
    one.marker ||= others.some((other) => isSameSpot(one, other));
  return explored;
}

const optionsFor = (view: View, at: string[], python?: string): Options => ({
  ...optionsOf(view),
  python,
  at,
});

/** `first` is the core's first answer, if that came with the code. */
export async function exploreModule(
  request: Request,
  pyc: Uint8Array,
  first?: Explored,
): Promise<Outcome> {
  const { view, python } = request;
  const stated = (!python && view.pycPython) || undefined;
  const ours = [...view.at, ...view.skipAt].filter((one) => !python || one.python === python);
  const spots = await findBreaks(pyc, ours, python !== undefined, request.slot, stated);
  const found = ours.flatMap((stored, index) => (spots[index] ? { ...spots[index], stored } : []));
  const among = (list: OffsetBreak[]): Spot[] =>
    found.filter(({ stored }) => list.includes(stored));

  const options = optionsFor(view, among(view.at).map(toOption), stated);
  let explored = first ?? (await explore(request, pyc, options));
  if (among(view.skipAt).length)
    explored = await withoutMarkers(request, pyc, explored, among(view.skipAt));

  const edits = await checkEdits(view.assembly, pyc, explored.report);
  const assembly = edits.find(({ isApplied }) => isApplied)?.stored.text;
  if (assembly !== undefined)
    explored = await explore(request, pyc, { ...explored.options, assembly });
  return {
    ...outcomeOf(request, pyc, explored),
    found,
    staleBreaks: ours.filter((one, index) => !spots[index] && view.at.includes(one)),
    edits,
  };
}

/** The example needs no compiler, and breaks on instructions must be found before they are asked for. */
function takesOneTrip({ key, view }: Request, python: string): boolean {
  const isWithinLimit = 3 * key.input.length <= MOST_SOURCE;
  return isWithinLimit && key.input !== example && !view.at.some((one) => one.python === python);
}

export async function exploreSource(request: Request, python: string): Promise<Outcome | Problem> {
  const compiler = compilerFor(python);
  const job = { python, source: request.key.input, slot: request.slot };
  const options = optionsFor(request.view, []);
  const answer = takesOneTrip(request, python)
    ? await askAboutSource<ExploreReport>(await compiler.start(), job, "explore", options)
    : undefined;
  if (answer && "message" in answer) return answer;
  if (answer)
    return exploreModule(request, answer.pyc, {
      report: answer.report,
      output: answer.output,
      options,
    });
  // This way also deals with a compiler that crashes.
  const pyc = await compiler.compile(job.source);
  return "message" in pyc ? pyc : exploreModule(request, pyc);
}
