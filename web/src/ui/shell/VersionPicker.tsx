import type { JSX } from "preact";
import { availablePythons, outcomes } from "../../engine/columns";
import { toggled } from "../../model/search";
import { step, view } from "../../state/store";
import { PYTHONS } from "../../state/view";

function LogVersion(): JSX.Element {
  const fitting = outcomes.value[0]?.report.log?.pythons;
  return (
    <label class="field">
      Read the log as
      <select
        value={view.value.logPython}
        onChange={({ currentTarget }) => step({ logPython: currentTarget.value })}
      >
        <option value="">the best fit{fitting && ` (it fits ${fitting.join(", ")})`}</option>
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

export function VersionPicker(): JSX.Element {
  const { python: chosen, input, file } = view.value;
  if (input.kind === "log") return <LogVersion />;
  if (input.kind === "capture") return <p class="quiet">A recording of TorchDynamo</p>;
  if (input.kind === "pyc")
    return <p class="quiet">{file || "A .pyc file"}, which has its own version</p>;
  const toggle = (python: string, box: HTMLInputElement): void => {
    const next = PYTHONS.filter((one) => toggled(chosen, python).includes(one));
    if (next.length) step({ python: next });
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
            disabled={!availablePythons.value.includes(python)}
            onChange={({ currentTarget }) => toggle(python, currentTarget)}
          />
          <span>{python}</span>
        </label>
      ))}
    </fieldset>
  );
}
