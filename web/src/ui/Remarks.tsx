// What one version has to say about the source and the breaks.
import type { JSX } from "preact";
import type { Column, Outcome, Trouble } from "../engine/columns";
import { toggled } from "../model/breaks";
import { fixFor } from "../state/fixes";
import type { Notice } from "../state/notices";
import { edit, step, view } from "../state/store";
import { documentRemarks } from "./document-remarks";
import { Message } from "./Notices";

type Remark = Omit<Notice, "topic">;
const MOST_SHOWN = 6;

function troubleRemark(column: Column, { message, where, canRetry }: Trouble): Remark {
  const [line, place] = where ?? [];
  const fix = line ? fixFor(view.peek().source) : undefined;
  const retry = { label: "Retry", run: () => column.retry() };
  return {
    isError: true,
    text: line ? `${message} (line ${line}${place ? `, column ${place}` : ""})` : message,
    action: canRetry ? retry : fix && { label: fix.label, run: () => edit({ source: fix.source }) },
  };
}

function breakRemarks({ report }: Outcome): Remark[] {
  const { breaks, refusals, emptyLines, points } = report;
  const place = (name: string, offset: number): string => {
    const line = breaks.find((one) => one.function === name && one.offset === offset)?.line;
    return `${name}, ${line ? `line ${line}` : `offset ${offset}`}`;
  };
  const broken = new Set(
    breaks.filter((one) => one.function === report.function).map(({ offset }) => offset),
  );
  const unlike = new Set(
    points.flatMap(({ offset, dynamo }) => (broken.has(offset) && dynamo) || []),
  );
  return [
    ...refusals.slice(0, MOST_SHOWN).map((one) => ({
      isError: true,
      text: `No split in ${place(one.function, one.offset)}: ${one.reason}.`,
    })),
    ...emptyLines.map((line) => ({
      isError: true,
      text: `Line ${line} has no instruction at which to break.`,
      action: { label: "Clear it", run: () => step({ lines: toggled(view.peek().lines, line) }) },
    })),
    ...[...unlike].map((reason) => ({ text: `${reason}.` })),
  ];
}

function codeRemarks({ report }: Outcome): Remark[] {
  const wanted = view.peek().function;
  const listings = [...(report.original ? [report.original] : []), ...report.pieces];
  const faults = report.assemblyFaults
    ? report.assemblyFaults.map(
        ({ line, cause }) => `Edited text${line ? `, line ${line}` : ""}: ${cause}`,
      )
    : listings.flatMap(({ name, faults }) =>
        faults.map(
          ({ offset, cause }) => `${name}${offset === null ? "" : `, offset ${offset}`}: ${cause}`,
        ),
      );
  const isMissing =
    wanted && !report.function.endsWith(wanted) && !report.function.startsWith(wanted);
  const discard = (): void =>
    step({
      assembly: view
        .peek()
        .assembly.filter((one) => one.python !== report.python || one.function !== report.function),
    });
  return [
    ...faults.slice(0, MOST_SHOWN).map((text) => ({ isError: true, text: `${text}.` })),
    ...(report.assemblyFaults
      ? [
          {
            text: "Rewritten is the edited text; breaks and options do not change it.",
            action: { label: "Discard the edits", run: discard },
          },
        ]
      : []),
    ...(isMissing
      ? [
          {
            text: `This version has no one function named ${wanted}, so ${report.function} is shown.`,
          },
        ]
      : []),
  ];
}

export function Remarks({ column }: { column: Column }): JSX.Element {
  const trouble = column.trouble.value;
  const outcome = column.outcome.value;
  const remarks = trouble
    ? [troubleRemark(column, trouble)]
    : outcome
      ? [...codeRemarks(outcome), ...breakRemarks(outcome)]
      : [];
  return (
    <div class="remarks">
      {[...remarks, ...documentRemarks(column)].map((remark) => (
        <Message key={remark.text} {...remark} />
      ))}
    </div>
  );
}
