// What one version has to say about the source and the breaks.

import { computed } from "@preact/signals";
import type { JSX } from "preact";
import { discardEdit } from "../../engine/edits";
import { isEditUnreadable } from "../../model/plain";
import { toggled } from "../../model/search";
import { type Column, type Outcome, perDocument, type Trouble } from "../../state/document";
import { fixFor } from "../../state/fixes";
import { sourceInput } from "../../state/input";
import type { Notice } from "../../state/notices";
import { useDocument } from "../shell/document-context";
import { Message } from "../shell/Notices";
import { documentRemarks } from "./document-remarks";

type Remark = Omit<Notice, "topic">;
const MOST_SHOWN = 6;

const asSentence = (text: string): string => (text.endsWith(".") ? text : `${text}.`);

function troubleRemark(column: Column, { message, where, canRetry }: Trouble): Remark {
  const [line, place] = where ?? [];
  const { doc } = column;
  const fix = line ? fixFor(doc.source.peek()) : undefined;
  const repair = fix && {
    label: fix.label,
    run: () => doc.edit({ input: sourceInput(fix.source) }),
  };
  const retry = { label: "Retry", run: () => column.retry() };
  return {
    isError: true,
    text: line ? `${message} (line ${line}${place ? `, column ${place}` : ""})` : message,
    action: canRetry ? retry : repair,
  };
}

function breakRemarks({ doc, report }: Outcome): Remark[] {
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
  const isOwn = (one: { function: string }): number => Number(one.function === report.function);
  const ownFirst = [...refusals].sort((a, b) => isOwn(b) - isOwn(a));
  const driven = report.pieces.length > 1 && report.handOver?.reason;
  const others = refusals.length - MOST_SHOWN;
  return [
    ...ownFirst.slice(0, MOST_SHOWN).map((one) => ({
      isError: true,
      text: `No split in ${place(one.function, one.offset)}: ${one.reason}.`,
    })),
    ...(others > 0 ? [{ text: `Other breaks that were refused: ${others}.` }] : []),
    ...emptyLines.map((line) => ({
      isError: true,
      text: `Line ${line} has no instruction at which to break.`,
      action: {
        label: "Clear it",
        run: () => doc.step({ lines: toggled(doc.view.peek().lines, line) }),
      },
    })),
    ...(driven ? [{ text: asSentence(driven) }] : []),
    ...[...unlike].map((reason) => ({ text: asSentence(reason) })),
  ];
}

function codeRemarks({ doc, view, report }: Outcome): Remark[] {
  const wanted = view.function;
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
  const discard = (): void => discardEdit(report, doc);
  const whatRewrittenIs = isEditUnreadable(report)
    ? "The edited text cannot be read, so Rewritten shows the code as it was before the edit."
    : "Rewritten is the edited text; breaks and options do not change it.";
  return [
    ...faults.slice(0, MOST_SHOWN).map((text) => ({ isError: true, text: `${text}.` })),
    ...(report.assemblyFaults
      ? [
          {
            text: whatRewrittenIs,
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

/** An option that is on, and left no trace in the pieces or in another function. */
function idleRemarks({ report, options }: Outcome): Remark[] {
  const { pieces, breaks, refusals, idlePasses } = report;
  const isWhollyShown = breaks.every((one) => one.function === report.function) && !refusals.length;
  const hasRole = (role: string): boolean =>
    pieces.some(({ instructions }) => instructions.some((one) => one.role === role));
  const idle = [
    options.with === "reenter" &&
      !hasRole("enter-context") &&
      !hasRole("exit-context") &&
      "Re-enter contexts changed nothing: no break is in a with block that can be entered again.",
    options.nested &&
      !pieces.some(({ kind, resume }) => kind === "inner-head" || resume?.callee) &&
      "Nested breaks changed nothing here: no function that is called holds a break.",
    (options.guard || options.around) &&
      !breaks.length &&
      "The guard or template changed nothing, as there is no break.",
  ];
  const texts = [
    idlePasses,
    report.assemblyFaults ? undefined : report.idleGraphCall,
    ...(isWhollyShown && !report.log && !report.assemblyFaults ? idle : []),
  ];
  return texts.flatMap((text) => (text ? { text: asSentence(text) } : []));
}

function logRemarks({ report: { log } }: Outcome): Remark[] {
  const problems = log?.problems
    .slice(0, MOST_SHOWN)
    .map(({ line, cause }) => `Line ${line} of the log was left out: ${cause}.`);
  return [log?.doubt, ...(problems ?? [])].flatMap((text) => (text ? { text } : []));
}

function remarksOf(column: Column): Remark[] {
  const trouble = column.trouble.value;
  const outcome = column.isOutOfDate.value ? undefined : column.outcome.value;
  const found = outcome
    ? [codeRemarks, breakRemarks, idleRemarks, logRemarks].flatMap((find) => find(outcome))
    : [];
  const all = [...(trouble ? [troubleRemark(column, trouble)] : found), ...documentRemarks(column)];
  if (column.doc.role === "main") return all;
  return all.map((remark) => ({ ...remark, text: `Second program: ${remark.text}` }));
}

const allRemarksOf = perDocument((doc) =>
  computed(() => new Map(doc.columns.value.map((column) => [column, remarksOf(column)]))),
);

interface Shared {
  remark: Remark;
  makers: Column[];
  /** As each of them makes it, with its own actions. */
  alike: Remark[];
}

/** Those that several versions make, each with the versions that make it. */
function sharedAmong(all: Map<Column, Remark[]>): Map<string, Shared> {
  const groups = new Map<string, Shared>();
  for (const [column, remarks] of all)
    for (const remark of remarks) {
      const group = groups.get(remark.text) ?? { remark, makers: [], alike: [] };
      if (!group.makers.includes(column)) group.makers.push(column);
      group.alike.push(remark);
      groups.set(remark.text, group);
    }
  return new Map([...groups].filter(([, { makers }]) => makers.length > 1));
}

const sharedRemarksOf = perDocument((doc) => computed(() => sharedAmong(allRemarksOf(doc).value)));

function List({ remarks }: { remarks: Remark[] }): JSX.Element {
  return (
    <div class="remarks">
      {remarks.map((remark, nth) => (
        <Message key={`${nth} ${remark.text}`} {...remark} />
      ))}
    </div>
  );
}

export function SharedRemarks(): JSX.Element {
  const doc = useDocument();
  const remarks = [...sharedRemarksOf(doc).value.values()].map(
    ({ remark, makers, alike }): Remark => {
      const who =
        makers.length < doc.columns.value.length
          ? `${makers.map(({ python }) => python).join(", ")}: `
          : "";
      // A repair of the source is made once. Anything else is each version's own.
      const run = (): void => {
        const source = doc.source.peek();
        for (const one of alike) if (doc.source.peek() === source) one.action?.run();
      };
      return {
        ...remark,
        text: who + remark.text,
        action: remark.action && { ...remark.action, run },
        actions: remark.actions?.map(({ label }, nth) => ({
          label,
          run: () => {
            for (const one of alike) one.actions?.[nth]?.run();
          },
        })),
      };
    },
  );
  return <List remarks={remarks} />;
}

export function OwnRemarks({ column }: { column: Column }): JSX.Element {
  const shared = sharedRemarksOf(column.doc).value;
  const remarks = allRemarksOf(column.doc).value.get(column) ?? [];
  return <List remarks={remarks.filter(({ text }) => !shared.has(text))} />;
}
