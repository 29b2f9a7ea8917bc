// Setting and clearing breaks.
import { columns, type Outcome, outcomes } from "../engine/columns";
import { dismiss, notify } from "../state/notices";
import { adjust, step, view } from "../state/store";
import { fingerprint } from "./fingerprint";

const without = <Item>(items: Item[], item: Item): Item[] => items.filter((one) => one !== item);
export const toggled = <Item>(items: Item[], item: Item): Item[] =>
  items.includes(item) ? without(items, item) : [...items, item];

export const breakAt = ({ report }: Outcome, offset: number) =>
  report.breaks.find((one) => one.function === report.function && one.offset === offset);

export async function toggleLine(line: number): Promise<void> {
  const { lines, skipMarkers, at } = view.peek();
  const here = outcomes
    .peek()
    .flatMap(({ report }) =>
      report.breaks
        .filter((one) => one.line === line)
        .map((one) => ({ ...one, python: report.python })),
    );
  const hasMarker = here.some(({ marker }) => marker);
  dismiss("break");
  if (here.length || lines.includes(line)) {
    const isHere = (one: (typeof at)[number]): boolean =>
      here.some(
        ({ python, function: name, offset }) =>
          python === one.python && name === one.function && offset === one.offset,
      );
    return step({
      lines: without(lines, line),
      at: at.filter((one) => !isHere(one)),
      skipMarkers: hasMarker ? [...skipMarkers, line] : skipMarkers,
      selection: undefined,
    });
  }
  step({
    ...(skipMarkers.includes(line)
      ? { skipMarkers: without(skipMarkers, line) }
      : { lines: [...lines, line] }),
    selection: undefined,
  });
  const report = (await columns.peek()[0]?.settled())?.report;
  const made = report?.breaks.find((one) => one.line === line);
  if (made && made.function !== report?.function) adjust({ function: made.function });
}

export function toggleInstruction(outcome: Outcome, offset: number): void {
  const { report } = outcome;
  const { at, lines, skipMarkers } = view.peek();
  const own = at.find(
    (one) =>
      one.python === report.python && one.function === report.function && one.offset === offset,
  );
  const present = breakAt(outcome, offset);
  const point = report.points.find((one) => one.offset === offset);
  const line = present?.line ?? point?.line ?? 0;
  dismiss("break");
  if (own && present) step({ at: without(at, own) });
  else if (present)
    step(
      present.marker ? { skipMarkers: [...skipMarkers, line] } : { lines: without(lines, line) },
    );
  else if (point?.marker && skipMarkers.includes(line))
    step({ skipMarkers: without(skipMarkers, line) });
  else if (point?.splittable && report.original) {
    const added = {
      python: report.python,
      function: report.function,
      offset,
      code: fingerprint(report.original, offset),
    };
    step({ at: [...at.filter((one) => one !== own), added], function: report.function });
  } else
    notify({
      topic: "break",
      isError: true,
      text: `No break can go at offset ${offset}: ${whyNoBreak(outcome, offset)}.`,
    });
}

export function whyNoBreak({ report }: Outcome, offset: number): string | undefined {
  const point = report.points.find((one) => one.offset === offset);
  if (report.log) return "a log has no code to split";
  return point ? point.reason : "it sets up the frame, ends the function or cannot be reached";
}
