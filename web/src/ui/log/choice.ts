// What is chosen in a run: a frame, a place that broke, and a line of the calls between the two.
import { computed, signal } from "@preact/signals";
import type { FrameSummary, Site } from "../../../../wasm/report";
import { type Document, type Outcome, perDocument } from "../../state/document";
import type { Focus } from "../../state/view";
import { keyOf, type Place, type Run, runOf } from "./run";

export interface Choice {
  doc: Document;
  outcome: Outcome;
  run: Run;
  frame: FrameSummary | undefined;
  site: Site | undefined;
  /** The line that the source shows. */
  place: Place | undefined;
}

/** A line that was gone to, and that the frame and the site do not imply. */
const detourOf = perDocument(() => signal<{ place: Place; from: string } | undefined>(undefined));
const siteKeyOf = perDocument((doc) => computed(() => doc.view.value.site));
const whereabouts = (doc: Document): string =>
  [doc.id.peek(), doc.view.peek().function, doc.view.peek().site].join();

/** The line on which the frame broke, or else its first. */
function lineOf(run: Run, frame: FrameSummary | undefined, site?: Site): Place | undefined {
  const graphBreak = run.breakOf(frame, site);
  const isAtSite = graphBreak && run.siteOf(graphBreak) === site;
  if (site) return (isAtSite && run.ownLineOf(graphBreak)) || site;
  return frame?.file ? { file: frame.file, line: frame.firstLine ?? 1 } : undefined;
}

/** A place in an inlined function has no frame of its own, and comes with its nearest caller's. */
function placeOf(run: Run, frame: FrameSummary | undefined, site?: Site): Place | undefined {
  return site && frame === run.frameFor(site) ? site : lineOf(run, frame, site);
}

/** Undefined until the run has been read. It follows the outcome, so all panes change at once. */
export const choiceOf = perDocument((doc) =>
  computed((): Choice | undefined => {
    const outcome = doc.columns.value[0]?.outcome.value;
    if (!outcome?.report.log) return undefined;
    const run = runOf(outcome.report.log);
    const frame = run.frame(outcome.report.function);
    const wanted = siteKeyOf(doc).value;
    const key = doc.isCurrent(outcome) ? wanted : outcome.view.site;
    const site = run.siteAt(key) ?? run.siteOf(run.breakOf(frame));
    const detour = detourOf(doc).value;
    const place = detour?.from === whereabouts(doc) ? detour.place : placeOf(run, frame, site);
    return { doc, outcome, run, frame, site, place };
  }),
);

/** Shows a line of the source, and leaves the frame and the site as they are. */
export function goToLine(doc: Document, { file, line }: Place): void {
  detourOf(doc).value = { place: { file, line }, from: whereabouts(doc) };
}

export const wholeLine = (line: number): Focus => ({ span: [line, line + 1, 0, 0] });

/** Only new code shows which instruction broke. Of a frame that got none, the whole line is chosen. */
function selectionIn(run: Run, frame?: FrameSummary, site?: Site): Focus | undefined {
  const graphBreak = frame?.hasBytecode && frame.fate !== "compiled" && run.breakOf(frame, site);
  const own = graphBreak && run.ownLineOf(graphBreak);
  return own ? wholeLine(own.line) : undefined;
}

function fieldsFor(run: Run, frame: FrameSummary | undefined, site: Site | undefined) {
  const chosen = { site: site ? keyOf(site) : "", selection: selectionIn(run, frame, site) };
  return frame ? { ...chosen, function: frame.function } : chosen;
}

export function chooseFrame({ doc, run, site }: Choice, frame: FrameSummary): void {
  const own = run.siteOf(run.breakOf(frame, site));
  const place = lineOf(run, frame, own);
  doc.step(fieldsFor(run, frame, own));
  if (place) goToLine(doc, place);
}

/** `call` is a line on the way to the site. The frame that broke there comes with it. */
export function chooseSite({ doc, run }: Choice, site: Site, call: Place = site): void {
  doc.step(fieldsFor(run, run.frameAt(site, call) ?? run.frameFor(site), site));
  goToLine(doc, call);
}

/** A run opens on its most costly place, or on the worst of what was not compiled. */
export function openOnWorst({ doc, run }: Choice): void {
  const view = doc.view.peek();
  const isFresh = !view.site && !view.selection && (!view.function || doc.role === "second");
  const [site] = run.log.sites;
  const worst = run.log.notCompiled.find(
    (one) => !site || ["failed", "stopped", "limit"].includes(one.fate),
  );
  if (!isFresh || !(site || worst)) return;
  if (worst) doc.adjust(fieldsFor(run, run.frame(worst.frames.at(-1)), run.siteOf(worst)));
  else if (site) doc.adjust(fieldsFor(run, run.frameFor(site), site));
}
