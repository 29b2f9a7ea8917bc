import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { AboutReport } from "../../../wasm/report";
import { ask } from "../engine/core";
import { toggled } from "../model/breaks";
import { step, view } from "../state/store";
import { Switch } from "./Switch";

function NameField({
  option,
  label,
  note,
}: {
  option: "guard" | "around";
  label: string;
  note: string;
}): JSX.Element {
  return (
    <label class="field wide">
      <span>
        {label}
        <small>{note}</small>
      </span>
      <input
        type="text"
        spellcheck={false}
        placeholder="a function's name"
        value={view.value[option]}
        onChange={({ currentTarget }) => step({ [option]: currentTarget.value.trim() })}
      />
    </label>
  );
}

function Passes(): JSX.Element {
  const [passes, setPasses] = useState<AboutReport["passes"]>([]);
  const chosen = view.value.passes;
  const safe = passes.filter(({ keepsBehaviour }) => keepsBehaviour).map(({ name }) => name);
  return (
    <details
      onToggle={async () => setPasses((await ask<AboutReport>("about", "", {})).report.passes)}
    >
      <summary>
        Passes{" "}
        <span class="quiet">
          {chosen.length ? chosen.join(", ") : "only those that a split needs"}
        </span>
      </summary>
      <Switch
        on={safe.length > 0 && safe.every((name) => chosen.includes(name))}
        onChange={(on) => step({ passes: on ? safe : [] })}
      >
        All that keep behaviour
      </Switch>
      {passes.map(({ name, explanation }) => (
        <Switch
          key={name}
          on={chosen.includes(name)}
          onChange={() => step({ passes: toggled(chosen, name) })}
          note={explanation}
        >
          <code>{name}</code>
        </Switch>
      ))}
    </details>
  );
}

export function Options(): JSX.Element | null {
  const { with: contexts, nested, graphCall, guard, around, log } = view.value;
  const active = [
    contexts === "reenter" ? "re-enter contexts" : "carry contexts",
    nested && "nested",
    graphCall && "graph call",
    guard && "guard",
    around && "template",
  ];
  return log !== undefined ? null : (
    <div class="card options">
      <details>
        <summary>
          How to split <span class="quiet">{active.filter(Boolean).join(", ")}</span>
        </summary>
        <Switch
          on={contexts === "reenter"}
          onChange={(on) => step({ with: on ? "reenter" : "carry" })}
          note="As TorchDynamo does: leave each with block and enter a new manager, instead of carrying its exit across."
        >
          Re-enter contexts
        </Switch>
        <Switch
          on={nested}
          onChange={(on) => step({ nested: on })}
          note="Split the callers of a function that holds a break, too."
        >
          Nested breaks
        </Switch>
        <Switch
          on={graphCall}
          onChange={(on) => step({ graphCall: on })}
          note="Move the straight-line code before a break into __compiled_fn_N."
        >
          Graph call
        </Switch>
        <NameField option="guard" label="Guard" note="Called if the breaking instruction raises." />
        <NameField
          option="around"
          label="Template"
          note="Spliced around the break, at its statement BREAK."
        />
      </details>
      <Passes />
    </div>
  );
}
