// Chooses the versions that compile a source, or the one that a file is read as.
import type { JSX } from "preact";
import { toggled } from "../../model/search";
import { page } from "../../page";
import type { Document } from "../../state/document";
import { PYTHONS } from "../../state/view";

function LogVersion({ doc }: { doc: Document }): JSX.Element | null {
  const report = doc.outcomes.value[0]?.report;
  const fitting = report?.log?.pythons;
  const { logPython } = doc.view.value;
  // A log with no bytecode is of no version.
  if (fitting?.length === 0 && !report?.functions.length && !logPython) return null;
  return (
    <label class="field">
      Read the log as
      <select
        value={logPython}
        onChange={({ currentTarget }) => doc.step({ logPython: currentTarget.value })}
      >
        <option value="">
          the best fit{fitting?.length ? ` (it fits ${fitting.join(", ")})` : ""}
        </option>
        {PYTHONS.map((python) => (
          <option key={python} value={python}>
            Python {python}
            {fitting && !fitting.includes(python) && " (does not fit)"}
          </option>
        ))}
      </select>
    </label>
  );
}

/** Marshalled code with no sound header does not say its version. */
function FileVersion({ doc }: { doc: Document }): JSX.Element {
  const { file, pycPython } = doc.view.value;
  const name = file || "A .pyc file";
  if (!pycPython && !doc.columns.value[0]?.trouble.value)
    return <p class="quiet">{name}, which has its own version</p>;
  return (
    <label class="field">
      {doc.partner.value ? `${name}: ` : ""}Read it as
      <select
        value={pycPython}
        onChange={({ currentTarget }) => doc.step({ pycPython: currentTarget.value })}
      >
        <option value="">its header says</option>
        {PYTHONS.map((python) => (
          <option key={python} value={python}>
            Python {python}
          </option>
        ))}
      </select>
    </label>
  );
}

function Versions({ doc }: { doc: Document }): JSX.Element {
  const chosen = doc.view.value.python;
  const toggle = (python: string, box: HTMLInputElement): void => {
    const next = PYTHONS.filter((one) => toggled(chosen, python).includes(one));
    if (next.length) doc.step({ python: next });
    else box.checked = true;
  };
  return (
    <fieldset class="chips" aria-label="Versions">
      <span class="quiet" aria-hidden="true">
        Python
      </span>
      {PYTHONS.map((python) => (
        <label key={python} title={RUNTIMES[python]?.exact}>
          <input
            type="checkbox"
            checked={chosen.includes(python)}
            disabled={!chosen.includes(python) && !doc.availablePythons.value.includes(python)}
            onChange={({ currentTarget }) => toggle(python, currentTarget)}
          />
          <span>{python}</span>
        </label>
      ))}
    </fieldset>
  );
}

export function VersionPicker(): JSX.Element {
  const { main } = page;
  if (main.kind.value === "log") return <LogVersion doc={main} />;
  if (main.kind.value === "capture") return <p class="quiet">A recording of TorchDynamo</p>;
  const files = page.documents.value.filter(({ kind }) => kind.value === "pyc");
  if (!files.length) return <Versions doc={main} />;
  return (
    <>
      {files.map((doc) => (
        <FileVersion key={doc.role} doc={doc} />
      ))}
    </>
  );
}
