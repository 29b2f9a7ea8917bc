// A view may hold a second program, in `other`. That has its own input, breaks and edits, and
// shares the versions and options. So a link, a draft and a step of the history each hold both.
import { sourceOf } from "./input";
import { BLANK_PROGRAM, isProgramField, type View } from "./view";

/** The view as the second program sees it. It follows the first's function and call until it has its own. */
export function secondView(whole: View): View {
  const other = whole.other ?? BLANK_PROGRAM;
  return {
    ...whole,
    ...other,
    source: sourceOf(other.input),
    selection: other.selection,
    function: other.function || whole.function,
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
