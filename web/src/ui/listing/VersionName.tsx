// What heads a version's group: its exact name, and how far its Python has loaded.
import type { JSX } from "preact";
import { compilerFor } from "../../engine/compiler";
import type { Column } from "../../state/document";

function Progress({ python }: { python: string }): JSX.Element | null {
  const share = compilerFor(python).progress.value;
  return share === undefined ? null : (
    <span class="loading">
      <progress aria-label={`Loading ${python}`} value={share < 1 ? share : undefined} />
      <span>{share < 1 ? "downloading" : "starting"}</span>
    </span>
  );
}

export function VersionName({ column }: { column: Column }): JSX.Element {
  const python = column.python ?? column.outcome.value?.report.python;
  const exact = column.python && RUNTIMES[column.python]?.exact;
  return (
    <>
      <h2>{python ? `Python ${exact ?? python}` : "Reading the file"}</h2>
      {column.python && <Progress python={column.python} />}
    </>
  );
}

export function groupName(column: Column): string {
  const python = column.python ?? column.outcome.value?.report.python;
  return python ? `Python ${python}` : "File";
}
