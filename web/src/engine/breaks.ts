// Setting and clearing breaks.
import type { Document } from "../state/document";
import type { OffsetBreak, View } from "../state/view";
import { chooseFunction } from "./choosing";
import { isSameSpot, type Outcome } from "./explore";
import { fingerprint } from "./fingerprint";

type Break = Outcome["report"]["breaks"][number];

const without = <Item>(items: Item[], item: Item): Item[] => items.filter((one) => one !== item);

export const breakAt = ({ report }: Outcome, offset: number): Break | undefined =>
  report.breaks.find((one) => isSameSpot(one, { function: report.function, offset }));

export function whyNoBreak({ report }: Outcome, offset: number): string | undefined {
  const point = report.points.find((one) => one.offset === offset);
  if (report.log) return "a log has no code to split";
  return point ? point.reason : "it sets up the frame, ends the function or cannot be reached";
}

/** A break is compared by value, since Back gives the view equal breaks that are other objects. */
export const isSameBreak = (one: OffsetBreak, other: OffsetBreak): boolean =>
  JSON.stringify(one) === JSON.stringify(other);

const withoutBreaks = (breaks: OffsetBreak[], gone: OffsetBreak[]): OffsetBreak[] =>
  breaks.filter((one) => !gone.some((other) => isSameBreak(one, other)));

export function clearStale(stale: OffsetBreak, doc: Document): void {
  doc.step({ at: withoutBreaks(doc.view.peek().at, [stale]) });
}

/** With the places that were found for them in the text as it is now. */
export function placedBreaks(doc: Document): Pick<View, "at" | "skipAt"> {
  const { at, skipAt } = doc.view.value;
  const found = doc.columns.value
    .flatMap(({ outcome }) => outcome.value ?? [])
    .filter(({ key }) => key.input === doc.source.value)
    .flatMap((outcome) => outcome.found);
  const placed = (stored: OffsetBreak): OffsetBreak => {
    const place = stored.place ?? found.find((one) => isSameBreak(one.stored, stored))?.place;
    return place ? { ...stored, place } : stored;
  };
  return { at: at.map(placed), skipAt: skipAt.map(placed) };
}

// ---- On a line ----

/** The entries of `at` and `skipAt` that were found at one of these breaks. */
function storedAt(
  { found }: Outcome,
  breaks: { function: string; offset: number }[],
): OffsetBreak[] {
  return found
    .filter((one) => breaks.some((other) => isSameSpot(one, other)))
    .map(({ stored }) => stored);
}

/** Where no version has read the text as it is now, as under a syntax error, the text must tell. */
const LOOKS_LIKE_MARKER = /^(?!\s*def )[^#]*\bgraph_break\s*\(/;

function toggledLine(doc: Document, line: number, text: string): Partial<View> {
  const { lines, skipMarkers, at, skipAt } = doc.view.peek();
  const placed = placedBreaks(doc);
  const current = doc.outcomes.peek().filter(doc.isCurrent);
  const breaksIn = ({ report }: Outcome): Break[] =>
    report.breaks.filter((one) => one.line === line);
  const found = current.flatMap((outcome) => storedAt(outcome, breaksIn(outcome)));
  const otherAt = at.filter((_, index) => placed.at[index]?.place?.line !== line);
  const remaining = withoutBreaks(otherAt, found);
  const otherSkipAt = skipAt.filter((_, index) => placed.skipAt[index]?.place?.line !== line);
  const isOff = skipMarkers.includes(line) || otherSkipAt.length < skipAt.length;
  const hasMarker = current.length
    ? current.flatMap(breaksIn).some(({ marker }) => marker)
    : !isOff && LOOKS_LIKE_MARKER.test(text);

  if (hasMarker || lines.includes(line) || remaining.length < at.length)
    return {
      lines: without(lines, line),
      at: remaining,
      skipMarkers: hasMarker ? [...skipMarkers, line] : skipMarkers,
    };
  if (isOff) return { skipMarkers: without(skipMarkers, line), skipAt: otherSkipAt };
  return { lines: [...lines, line] };
}

async function showFunctionAt(doc: Document, line: number): Promise<void> {
  const key = doc.key.peek();
  const outcome = await doc.columns.peek()[0]?.settled();
  const made = outcome?.key === key && outcome.report.breaks.find((one) => one.line === line);
  if (made && made.function !== outcome.report.function)
    chooseFunction(doc, made.function, "adjust");
}

/** `text` is that of the line. */
export async function toggleLine(doc: Document, line: number, text: string): Promise<void> {
  doc.step({ ...toggledLine(doc, line, text), selection: undefined });
  await showFunctionAt(doc, line);
}

// ---- On an instruction ----

function entryFor({ report }: Outcome, offset: number): OffsetBreak {
  const code = report.original && fingerprint(report.original, offset);
  return { python: report.python, function: report.function, offset, code };
}

function cleared(outcome: Outcome, present: Break): Partial<View> {
  const { at, lines, skipMarkers, skipAt } = outcome.doc.view.peek();
  const { breaks } = outcome.report;
  const line = present.line ?? 0;
  const remaining = withoutBreaks(at, storedAt(outcome, [present]));
  if (remaining.length < at.length) return { at: remaining };
  if (!present.marker) return { lines: without(lines, line) };
  const hasTwin = breaks.some(
    (one) => one.marker && one.line === line && !isSameSpot(one, present),
  );
  if (hasTwin) return { skipAt: [...skipAt, entryFor(outcome, present.offset)] };
  return { skipMarkers: [...skipMarkers, line] };
}

/** Undefined if no break can go there. */
function added(outcome: Outcome, offset: number): Partial<View> | undefined {
  const { report } = outcome;
  const { at, skipMarkers, skipAt } = outcome.doc.view.peek();
  const point = report.points.find((one) => one.offset === offset);
  const line = point?.line ?? 0;
  const stored = storedAt(outcome, [{ function: report.function, offset }]);
  const stillSkipped = withoutBreaks(skipAt, stored);
  if (point?.marker && skipMarkers.includes(line)) {
    // Only this marker comes back, so the others on its line are now switched off one by one.
    const twins = report.points.filter((one) => one.marker && one.line === line && one !== point);
    const fresh = twins.filter(
      (one) => !storedAt(outcome, [{ function: report.function, offset: one.offset }]).length,
    );
    return {
      skipMarkers: without(skipMarkers, line),
      skipAt: [...stillSkipped, ...fresh.map((one) => entryFor(outcome, one.offset))],
    };
  }
  if (stillSkipped.length < skipAt.length) return { skipAt: stillSkipped };
  if (!point?.splittable) return undefined;
  const replaced = outcome.staleBreaks.filter((one) =>
    isSameSpot(one, { function: report.function, offset }),
  );
  return {
    at: [...withoutBreaks(at, replaced), entryFor(outcome, offset)],
    function: report.function,
  };
}

/** The outcome that is current and shows the very same instructions, if there is one. */
async function successorOf(outcome: Outcome): Promise<Outcome | undefined> {
  if (outcome.doc.isCurrent(outcome)) return outcome;
  const column = outcome.doc.columns.peek().find((one) => one.outcome.peek() === outcome);
  const next = await column?.settled();
  const isSame = next?.key.input === outcome.key.input;
  return isSame && next.report.function === outcome.report.function ? next : undefined;
}

export async function toggleInstruction(clicked: Outcome, offset: number): Promise<void> {
  const { doc } = clicked;
  const outcome = await successorOf(clicked);
  const refuse = (why: string | undefined): void =>
    doc.notices.notify({
      topic: "break",
      isError: true,
      text: `No break can go at offset ${offset}: ${why}.`,
    });
  if (!outcome) return refuse("this listing is out of date");
  const present = breakAt(outcome, offset);
  const change = present ? cleared(outcome, present) : added(outcome, offset);
  doc.notices.dismiss("break");
  if (change) doc.step(change);
  else refuse(whyNoBreak(outcome, offset));
}
