// Deprecated: the main document's columns, as globals. Use `useDocument()`, or `page` from ../page.
import { page } from "../page";

export type { Column, Outcome, Settled, Trouble } from "../state/document";
export const {
  columns,
  outcomes,
  availablePythons,
  isCurrent,
  key: currentKey,
  settled: settledColumns,
} = page.main;
