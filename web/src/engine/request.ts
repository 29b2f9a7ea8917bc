// What a view asks of the core, and the key by which a result knows whether it is still the answer.
import { signal } from "@preact/signals";
import type { Options } from "../../../wasm/opsplit";
import type { AboutReport } from "../../../wasm/report";
import { dataOf, type InputKind } from "../state/input";
import type { View } from "../state/view";

/** An option has the view's field of the same name, except for these. */
const FIELD_OF_OPTION: Record<string, keyof View> = {
  line: "lines",
  skipMarker: "skipMarkers",
  bytes: "tableBytes",
  python: "logPython",
};
/** Options that the page works out for each version and input, and does not just pass on. */
const WORKED_OUT = ["log", "at", "assembly"];

/** The options that `explore` takes, in camel case, as `about` reports them. */
const exploreOptions = signal<string[]>([]);

export function learnOptions({ options }: AboutReport): void {
  exploreOptions.value = options
    .filter(({ commands }) => commands.includes("explore"))
    .map(({ name }) => name.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase()));
}

/** Every option of `explore` that the view sets. */
export function optionsOf(wanted: View): Options {
  const fields: Record<string, unknown> = { ...wanted, passes: wanted.passes.join() };
  const given = exploreOptions.value
    .filter((name) => !WORKED_OUT.includes(name))
    .map((name) => [name, fields[FIELD_OF_OPTION[name] ?? name] || undefined]);
  return Object.fromEntries(given);
}

/** All that decides a result, besides the version. */
export interface Key {
  document: string;
  kind: InputKind;
  input: string;
  /** The options and the breaks, as JSON. */
  settings: string;
}

export function isSameKey(one: Key, other: Key): boolean {
  return (
    one.document === other.document &&
    one.kind === other.kind &&
    one.settings === other.settings &&
    one.input === other.input
  );
}

export function keyOf(document: string, view: View): Key {
  const { input, at, skipAt, assembly, compiled, pycPython } = view;
  const settings = [optionsOf(view), at, skipAt, assembly, Object.keys(compiled), pycPython];
  return { document, kind: input.kind, input: dataOf(input), settings: JSON.stringify(settings) };
}
