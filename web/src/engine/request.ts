// What a view asks of the core, and the key by which a result knows whether it is still the answer.
import { computed, signal } from "@preact/signals";
import type { Options } from "../../../wasm/opsplit";
import type { AboutReport } from "../../../wasm/report";
import { documentId, view } from "../state/document";
import { type InputKind, inputOf, kindOf, type View } from "../state/view";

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

function isSameKey(one: Key, other: Key): boolean {
  return (
    one.document === other.document &&
    one.kind === other.kind &&
    one.settings === other.settings &&
    one.input === other.input
  );
}

let lastKey: Key | undefined;

/** It stays the same object while only what is shown changes, such as the selection. */
export const currentKey = computed((): Key => {
  const wanted = view.value;
  const { at, skipAt, assembly, compiled } = wanted;
  const key = {
    document: documentId.value,
    kind: kindOf(wanted),
    input: inputOf(wanted),
    settings: JSON.stringify([optionsOf(wanted), at, skipAt, assembly, Object.keys(compiled)]),
  };
  lastKey = lastKey && isSameKey(lastKey, key) ? lastKey : key;
  return lastKey;
});

/** Whether a result is the answer to what the page asks now. A component follows it. */
export const isCurrent = ({ key }: { key: Key }): boolean => isSameKey(key, currentKey.value);
