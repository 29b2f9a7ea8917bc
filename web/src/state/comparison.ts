// A view may hold a second program, in `other`. That has its own input, breaks and edits, and
// shares the versions and options. So a link, a draft and a step of the history each hold both.
import { effect, untracked } from "@preact/signals";
import type { Document } from "./document";
import { BLANK_PROGRAM, isProgramField, type View } from "./view";

/** The view as the second program sees it. It has the first's call until it is given its own. */
export function secondView(whole: View): View {
  const other = whole.other ?? BLANK_PROGRAM;
  return {
    ...whole,
    ...other,
    selection: other.selection,
    call: other.call || whole.call,
    other: undefined,
  };
}

/** The whole view, after a change to the second program's. */
export function withSecondChanged(whole: View, fields: Partial<View>): View {
  if (!whole.other) return whole;
  const entries = Object.entries(fields);
  const own = Object.fromEntries(entries.filter(([name]) => isProgramField(name)));
  const shared = Object.fromEntries(entries.filter(([name]) => !isProgramField(name)));
  return { ...whole, ...shared, other: { ...whole.other, ...own } };
}

/** Source that stands beside a .pyc is compiled by that file's version. */
function shareVersion(main: Document, second: Document): void {
  const file = [main, second].find(({ kind }) => kind.value === "pyc");
  const python = file?.outcomes.value.find(file.isCurrent)?.report.python;
  if (python && main.view.value.python.join() !== python)
    untracked(() => main.adjust({ python: [python] }));
}

/** Until a function is picked in the second, it shows the namesake of the first's. */
function showNamesake(main: Document, second: Document): void {
  const [first, other] = [main, second].map((doc) => doc.outcomes.value.find(doc.isCurrent));
  if (!first || !other || other.report.log || other.view.function) return;
  const name = first.report.function;
  const isWanted = first.view.function !== "" || name !== first.report.functions[0]?.function;
  const hasNamesake = other.report.functions.some((one) => one.function === name);
  if (isWanted && hasNamesake && other.report.function !== name)
    untracked(() => second.adjust({ function: name }));
}

/** Keeps two documents fit to be compared, until what it returns is called. */
export function keepComparable(main: Document, second: Document): () => void {
  return effect(() => {
    shareVersion(main, second);
    showNamesake(main, second);
  });
}
