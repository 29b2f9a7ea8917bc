// One group for each chosen version: at full width, or in columns aligned by source line.
import { computed } from "@preact/signals";
import type { JSX } from "preact";
import { type Column, columns, type Outcome } from "../engine/columns";
import { compilerFor } from "../engine/compiler";
import { alignByOrigin, type Cell, type CodeCell } from "../model/align";
import { alignByLine } from "../model/versions";
import { view } from "../state/store";
import { openedFolds } from "./CodeGrid";
import { Legend, Listings, toColumns } from "./Listings";
import { Panels } from "./Panels";
import { Remarks } from "./Remarks";
import { Tables } from "./Tables";

const alignments = new WeakMap<Outcome, [Cell, Cell][]>();

function alignmentOf(outcome: Outcome): [Cell, Cell][] {
  const rows = alignments.get(outcome) ?? alignByOrigin(outcome.report);
  alignments.set(outcome, rows);
  return rows;
}

const caches = computed(() => view.value.caches);
const compares = computed(() => columns.value.length > 1 && !view.value.stacked);

const comparison = computed(() => {
  const shown = compares.value ? columns.value.flatMap((column) => column.outcome.value ?? []) : [];
  const originals = shown.map((outcome) =>
    alignmentOf(outcome).flatMap(([cell]): CodeCell[] => (cell.kind === "code" ? [cell] : [])),
  );
  const cells = toColumns(alignByLine(originals), shown.length, caches.value, openedFolds.value);
  return new Map(shown.map((outcome, index) => [outcome, cells[index]]));
});

function Progress({ python }: { python: string }): JSX.Element | null {
  const share = compilerFor(python).progress.value;
  return share === undefined ? null : (
    <span class="loading">
      <progress aria-label={`Loading ${python}`} value={share < 1 ? share : undefined} />
      {share < 1 ? "downloading" : "starting"}
    </span>
  );
}

function Version({ column }: { column: Column }): JSX.Element {
  const outcome = column.outcome.value;
  const python = column.python ?? outcome?.report.python;
  const exact = column.python && RUNTIMES[column.python]?.exact;
  return (
    // biome-ignore lint/a11y/useSemanticElements: a fieldset cannot be a subgrid
    <div
      role="group"
      class={column.trouble.value ? "version stale" : "version"}
      aria-label={python ? `Python ${python}` : "File"}
    >
      <div class="title">
        <h2>{python ? `Python ${exact ?? python}` : "Reading the file"}</h2>
        {column.python && <Progress python={column.python} />}
        {!compares.value && outcome && (
          <Legend compares={false} isLog={Boolean(outcome.report.log)} />
        )}
      </div>
      <Remarks column={column} />
      {outcome && (
        <>
          <Listings
            outcome={outcome}
            aligned={alignmentOf(outcome)}
            compared={comparison.value.get(outcome)}
            caches={caches.value}
          />
          <Tables report={outcome.report} />
          <Panels outcome={outcome} />
        </>
      )}
    </div>
  );
}

export function Versions(): JSX.Element {
  return (
    <>
      {compares.value && <Legend compares />}
      <div class={compares.value ? "versions compared" : "versions"}>
        {columns.value.map((column) => (
          <Version key={column.python ?? "file"} column={column} />
        ))}
      </div>
    </>
  );
}
