// The fields of the view that lay the stage out. Each is a signal of its own, so that typing or
// choosing a row does not draw again what depends on them.
import { computed } from "@preact/signals";
import { isPlain } from "../../model/plain";
import { perDocument } from "../../state/document";
import { isNarrowWindow, isPhone } from "./metrics";

export const settingsOf = perDocument(({ view, columns, role }) => {
  const isCompared = computed(() => role === "second" || view.value.other !== undefined);
  /** Also those that are out of date, which stay on the screen. */
  const shownOutcomes = computed(() => columns.value.flatMap(({ outcome }) => outcome.value ?? []));
  const isStacked = computed(() => view.value.stacked || isPhone.value);
  const hasSeveralVersions = computed(() => columns.value.length > 1);

  /** Whether each version has one column, in which its panes follow each other. */
  const isInColumns = computed(
    () => isNarrowWindow.value || (hasSeveralVersions.value && !isStacked.value),
  );

  /** The pane that comes first in each column. Unless one was picked, it is where the split is. */
  const leadingPane = computed((): string => {
    const outcomes = shownOutcomes.value;
    const picked = view.value.compare;
    if (picked === "rewritten" && outcomes.every(isPlain)) return "original";
    const isSplit = outcomes.some(({ report }) => report.pieces.length > 1);
    return picked || (isSplit ? "rewritten" : "original");
  });

  return {
    shownOutcomes,
    isCompared,
    hasSeveralVersions,
    isInColumns,
    leadingPane,
    /** The pane whose rows are level across the versions. */
    linedUpPane: computed(() =>
      hasSeveralVersions.value && !isStacked.value && !isCompared.value
        ? leadingPane.value
        : undefined,
    ),
    showsCaches: computed(() => view.value.caches),
    showsTableBytes: computed(() => view.value.tableBytes),
    showsPython: computed(() => view.value.show === "python"),
    isUnfolded: computed(() => view.value.unfolded),
    chosenPanel: computed(() => view.value.panel),
  };
});

/** Beside a plain listing there is room for the stack, which otherwise stands under the source. */
export const isStackOnStage = perDocument((doc) =>
  computed(() => {
    const { shownOutcomes, hasSeveralVersions, isInColumns, isCompared } = settingsOf(doc);
    const [outcome] = shownOutcomes.value;
    const isAlone = !isCompared.value && !hasSeveralVersions.value;
    return isAlone && !isInColumns.value && outcome !== undefined && isPlain(outcome);
  }),
);
