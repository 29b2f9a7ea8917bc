// The fields of the view that lay the page out. Each is a signal of its own, so that typing or
// choosing a row does not draw again what depends on them.
import { computed } from "@preact/signals";
import { columns } from "../../engine/columns";
import { view } from "../../state/store";
import { isPhone } from "../listing/metrics";

export const showsCaches = computed(() => view.value.caches);
export const showsTableBytes = computed(() => view.value.tableBytes);
export const isUnfolded = computed(() => view.value.unfolded);
export const chosenPanel = computed(() => view.value.panel);
export const showsPython = computed(() => view.value.show === "python");

/** Whether each version has one column, in which its panes follow each other. */
export const isInColumns = computed(() => columns.value.length > 1 || isPhone.value);
export const isStacked = computed(() => view.value.stacked || isPhone.value);

export const PANES = [
  { id: "original", title: "Original" },
  { id: "rewritten", title: "Rewritten" },
  { id: "exceptions", title: "Exception table" },
  { id: "lines", title: "Line table" },
] as const;
export type Pane = (typeof PANES)[number]["id"];

/** The pane that comes first in each column. Unless one was picked, it is where the split is. */
export const leadingPane = computed((): Pane => {
  const picked = PANES.find(({ id }) => id === view.value.compare);
  const isSplit = columns.value.some(
    ({ outcome }) => (outcome.value?.report.pieces.length ?? 0) > 1,
  );
  return picked?.id ?? (isSplit ? "rewritten" : "original");
});
