// What a version says about code, edits and breaks that no longer fit the document, or that came
// with it.
import { clearStale } from "../../engine/breaks";
import { discardEdit, type Edit, reviveEdit } from "../../engine/edits";
import { NO_FINGERPRINT } from "../../engine/fingerprint";
import type { Column, Document, Outcome } from "../../state/document";
import { wrappedInFunction } from "../../state/fixes";
import type { Notice } from "../../state/notices";
import type { OffsetBreak } from "../../state/view";

type Remark = Omit<Notice, "topic">;

function carriedRemark(column: Column): Remark | undefined {
  const unchecked = "This bytecode came with the view, and has not been checked against the source";
  const useOwn = { label: "Show what it compiles to", run: () => column.dropCarried() };
  // In a saved page the editor says once, for all versions, that nothing was checked.
  if (IS_VIEWER && column.carried.value !== "different") return undefined;
  switch (column.carried.value) {
    case "unchecked":
      return { text: `${unchecked} yet.` };
    case "unreachable":
      return { text: `${unchecked}: Python could not be loaded.` };
    case "different":
      return {
        isError: true,
        text: "This bytecode came with the view, and is not what the source compiles to here.",
        action: IS_VIEWER ? undefined : useOwn,
      };
    default:
      return undefined;
  }
}

function leftOutRemark(edit: Edit, doc: Document): Remark {
  const { stored, fits, code } = edit;
  const name = stored.function;
  if (fits)
    return {
      text: `The edited text of ${name} is left out, here and in Run, while another function is chosen.`,
      action: {
        label: `Choose ${name}`,
        run: () => doc.step({ function: name, selection: undefined }),
      },
    };
  const revive = { label: "Use it for this code", run: () => reviveEdit(edit, doc) };
  return {
    text: `Out of date: the edited text of ${name} was written for other code, so it is left out.`,
    action: { label: "Discard the edits", run: () => discardEdit(stored, doc) },
    actions: code === NO_FINGERPRINT ? [] : [revive],
  };
}

function staleRemark(stale: OffsetBreak, doc: Document): Remark {
  const where = stale.place ? `on line ${stale.place.line}` : `at offset ${stale.offset}`;
  return {
    isError: true,
    text: `The break ${where} of ${stale.function} was set on other instructions, so it is left out.`,
    action: { label: "Clear it", run: () => clearStale(stale, doc) },
  };
}

function topLevelRemark({ doc, report, key }: Outcome): Remark | undefined {
  const module = report.functions[0]?.function;
  const refused = report.refusals.filter((one) => one.function === module);
  if (IS_VIEWER || key.kind !== "source" || !refused.length) return undefined;
  const lines = report.breaks.flatMap((one) => (one.function === module ? (one.line ?? []) : []));
  return {
    text: "Only a function can be split, and this break is in top-level code.",
    action: {
      label: "Wrap it in a function",
      run: () => doc.edit(wrappedInFunction(doc.view.peek(), lines)),
    },
  };
}

export function documentRemarks(column: Column): Remark[] {
  const outcome = column.outcome.value;
  const carried = carriedRemark(column);
  if (!outcome || column.isOutOfDate.value) {
    const outOfDate = outcome && { text: "Out of date: the panes show an earlier state." };
    return [outOfDate, carried].filter((remark) => remark !== undefined);
  }
  return [
    carried,
    ...outcome.edits
      .filter(({ isApplied }) => !isApplied)
      .map((edit) => leftOutRemark(edit, column.doc)),
    ...outcome.staleBreaks.map((stale) => staleRemark(stale, column.doc)),
    topLevelRemark(outcome),
  ].filter((remark) => remark !== undefined);
}
