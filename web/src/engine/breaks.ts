// Setting and clearing breaks. Only a current outcome says where they are.
import { page } from "../page";
import type { Document } from "../state/document";
import type { OffsetBreak, View } from "../state/view";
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

export function clearStale(stale: OffsetBreak, doc: Document = page.main): void {
  doc.step({ at: withoutBreaks(doc.view.peek().at, [stale]) });
}

// ---- On a line ----

function currentOutcomes(doc: Document): Outcome[] {
  return doc.columns
    .peek()
    .flatMap(({ outcome }) => outcome.peek() ?? [])
    .filter(doc.isCurrent);
}

/** The entries of `at` and `skipAt` that were found at one of these breaks. */
function storedAt(
  { found }: Outcome,
  breaks: { function: string; offset: number }[],
): OffsetBreak[] {
  return found
    .filter((one) => breaks.some((other) => isSameSpot(one, other)))
    .map(({ stored }) => stored);
}

function toggledLine(doc: Document, line: number): Partial<View> {
  const { lines, skipMarkers, at, skipAt } = doc.view.peek();
  const current = currentOutcomes(doc);
  const breaksIn = ({ report }: Outcome): Break[] =>
    report.breaks.filter((one) => one.line === line);
  const present = current.flatMap(breaksIn);
  if (present.length || lines.includes(line)) {
    const stored = current.flatMap((outcome) => storedAt(outcome, breaksIn(outcome)));
    return {
      lines: without(lines, line),
      at: withoutBreaks(at, stored),
      skipMarkers: present.some(({ marker }) => marker) ? [...skipMarkers, line] : skipMarkers,
    };
  }
  const onLine = current.flatMap(({ found }) => found.filter(({ place }) => place?.line === line));
  const stillSkipped = withoutBreaks(
    skipAt,
    onLine.map(({ stored }) => stored),
  );
  if (skipMarkers.includes(line) || stillSkipped.length < skipAt.length)
    return { skipMarkers: without(skipMarkers, line), skipAt: stillSkipped };
  return { lines: [...lines, line] };
}

async function showFunctionAt(doc: Document, line: number): Promise<void> {
  const report = (await doc.columns.peek()[0]?.settled())?.report;
  const made = report?.breaks.find((one) => one.line === line);
  if (made && made.function !== report?.function) doc.adjust({ function: made.function });
}

export async function toggleLine(doc: Document, line: number): Promise<void> {
  // A click can follow a key so closely that the markers of the new text are not known yet.
  const catchingUp = doc.columns
    .peek()
    .filter(({ outcome, isOutOfDate }) => outcome.peek() && !isOutOfDate.peek());
  const { input } = doc.view.peek();
  await Promise.all(catchingUp.map((column) => column.settled()));
  if (input !== doc.view.peek().input) return;
  doc.step({ ...toggledLine(doc, line), selection: undefined });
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
