import { computed, signal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import type { AboutReport } from "../../../../wasm/report";
import { about } from "../../engine/core";
import { toggled } from "../../model/search";
import { page } from "../../page";
import { Menu } from "../controls/Menu";
import { Switch } from "../controls/Switch";

const { step, view } = page.main;

const offered = signal<Pick<AboutReport, "passes" | "releases">>({ passes: [], releases: [] });

function learnWhatIsOffered(): void {
  about().then(
    (report) => {
      offered.value = report;
    },
    () => {}, // the column that needs the core reports a failure
  );
}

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
  const { passes } = offered.value;
  const chosen = view.value.passes;
  const safe = passes.filter(({ keepsBehaviour }) => keepsBehaviour).map(({ name }) => name);
  return (
    <details>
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

function RareOptions(): JSX.Element {
  const { with: contexts, nested, graphCall } = view.value;
  return (
    <div class="options">
      <Switch
        on={contexts === "reenter"}
        onChange={(on) => step({ with: on ? "reenter" : "carry" })}
        note="Leave each with block and enter a new manager, instead of carrying its exit across. TorchDynamo does so for torch's own managers."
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
      <Passes />
    </div>
  );
}

/** A release decides the hand-over and what becomes of with blocks, so it takes their place. */
function choose(way: string): void {
  if (way.startsWith("torch")) step({ like: way, handOver: "", with: "carry" });
  else step({ like: "", handOver: way === "driver" ? "driver" : "call" });
}

/** With no way chosen, as in older links, generators get the driver. Some always do. */
const isDriven = computed(() =>
  page.main.outcomes.value.some(({ report }) => report.handOver?.way === "driver"),
);

export function Options(): JSX.Element {
  const { like, handOver, with: contexts, nested, graphCall, guard, around, passes } = view.value;
  const active = [contexts === "reenter", nested, graphCall, guard, around, passes.length].filter(
    Boolean,
  ).length;
  useEffect(learnWhatIsOffered, []);
  return (
    <div class="how">
      <label class="field">
        Split
        <select
          value={like || handOver || (isDriven.value ? "driver" : "call")}
          onChange={({ currentTarget }) => choose(currentTarget.value)}
        >
          <option value="call">
            by a call{handOver === "call" && isDriven.value && " (here by a driver)"}
          </option>
          <option value="driver">by a driver</option>
          {offered.value.releases.map(({ name, title }) => (
            <option key={name} value={name}>
              like {title}
            </option>
          ))}
        </select>
      </label>
      <Menu label={active ? `Options (${active})` : "Options"}>{() => <RareOptions />}</Menu>
    </div>
  );
}
