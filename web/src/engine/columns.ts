// The columns of the open document: one for each chosen version, or one for a file or a log.
import { computed, effect, untracked } from "@preact/signals";
import { documentId, inputKind, view } from "../state/document";
import { expireNotices } from "../state/notices";
import { PYTHONS, type View } from "../state/view";
import { Column, type Trouble } from "./column";
import { compilerFor } from "./compiler";
import type { Outcome } from "./explore";
import { currentKey, type Key } from "./request";

export { isCurrent } from "./request";
export type { Column, Outcome, Trouble };

const pythons = computed(() => view.value.python);
/** Columns are made anew when this changes, so none holds anything of another document. */
const owner = computed(() => `${documentId.value} ${inputKind.value}`);
let shown: { owner: string; columns: Column[] } = { owner: "", columns: [] };

export const columns = computed((): Column[] => {
  const kept = shown.owner === owner.value ? shown.columns : [];
  const wanted = inputKind.value === "source" ? pythons.value : [undefined];
  const next = wanted.map(
    (python) => kept.find((column) => column.python === python) ?? new Column(python),
  );
  shown = { owner: owner.value, columns: next };
  return next;
});

/** Without those that are out of date, which must not steer anything. */
export const outcomes = computed(() =>
  columns.value.flatMap(({ outcome, isOutOfDate }) =>
    isOutOfDate.value ? [] : (outcome.value ?? []),
  ),
);

/** A saved page cannot compile, so it has only the versions that it carries. */
export const availablePythons = computed(() =>
  IS_VIEWER ? PYTHONS.filter((python) => view.value.compiled[python]) : PYTHONS,
);

export interface Settled {
  view: View;
  /** Each has an outcome or trouble. */
  results: { python?: string; outcome?: Outcome; trouble?: Trouble }[];
}

/** Waits until every column has caught up, and gives them all for one and the same view. */
export async function settledColumns(): Promise<Settled> {
  const key = currentKey.peek();
  const waitedFor = columns.peek();
  const settled = await Promise.all(waitedFor.map((column) => column.settled()));
  if (key !== currentKey.peek() || waitedFor !== columns.peek()) return settledColumns();
  const results = waitedFor.map(({ python, trouble }, index) => ({
    python,
    outcome: settled[index],
    trouble: trouble.peek(),
  }));
  return { view: view.peek(), results };
}

export function startColumns(): void {
  let last: { key?: Key; columns: Column[] } = { columns: [] };
  const catchUp = (key: Key, now: Column[]): void => {
    if (key !== last.key) expireNotices("result");
    for (const column of last.columns) if (!now.includes(column)) column.close();
    for (const column of now) {
      if (!last.columns.includes(column)) column.refresh();
      else if (key !== last.key) column.refresh(key.input !== last.key?.input);
    }
    last = { key, columns: now };
  };
  effect(() => {
    const [key, now] = [currentKey.value, columns.value];
    untracked(() => catchUp(key, now));
  });
}

/** The opening example is shown without Python. This gets it ready for the first edit. */
export function startCompilers(): void {
  for (const { python, trouble } of columns.peek())
    if (python && !trouble.peek())
      compilerFor(python)
        .start()
        .catch(() => {});
}
