// A lesson's settings are the keys of a link, one to a line. `second.` goes before those of a
// second program.
import { messageOf } from "../state/notices";
import { BLANK, isProgramField, PYTHONS, viewFrom } from "../state/view";
import { type Field, itemsOf, type Problem } from "./fields";

export const SECOND = "second.";

/** By key, in a link's form. */
export type Settings = Record<string, unknown>;

/** What a fence says, or what belongs to one visit or one saved page. */
const NOT_SETTINGS = [
  ...["input", "source", "log", "other", "course", "lesson"],
  ...["made", "compiled", "problems", "mismatched"],
];

/** The type of each default says how a value is read. */
export const DEFAULTS: Settings = Object.fromEntries(
  Object.entries({ ...BLANK, selection: {}, pyc: "", capture: "" }).filter(
    ([key]) => !NOT_SETTINGS.includes(key),
  ),
);
/** Those that are the lesson's own, and no part of its view. */
const OWN_DEFAULTS: Settings = { id: "", veil: true };

const SWITCH_WORDS: Record<string, boolean> = { yes: true, true: true, no: false, false: false };

const isKeyOfProgram = (key: string): boolean =>
  isProgramField(key) || key === "pyc" || key === "capture";

function defaultOf(key: string): unknown {
  const isOfSecond = key.startsWith(SECOND) && isKeyOfProgram(key.slice(SECOND.length));
  const known = isOfSecond ? DEFAULTS : { ...DEFAULTS, ...OWN_DEFAULTS };
  const name = isOfSecond ? key.slice(SECOND.length) : key;
  if (Object.hasOwn(known, name)) return known[name];
  throw new Error(
    `There is no setting “${key}”. There are: ${Object.keys(known).sort().join(", ")}.`,
  );
}

function readValue(key: string, text: string): unknown {
  const blank = defaultOf(key);
  if (typeof blank === "string") return text;
  if (typeof blank === "boolean") {
    const word = text.toLowerCase();
    if (!Object.hasOwn(SWITCH_WORDS, word)) throw new Error(`“${key}” takes yes or no.`);
    return SWITCH_WORDS[word];
  }
  if (Array.isArray(blank) && !text.startsWith("["))
    return itemsOf(text).map((item) => (/^\d+$/.test(item) ? Number(item) : item));
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Error(`“${key}” is not JSON: ${messageOf(error)}`);
  }
}

function checkValue(key: string, value: unknown, text: string): void {
  if (key === "python") {
    const unknown = [value].flat().find((python) => !PYTHONS.includes(python as string));
    if (unknown !== undefined)
      throw new Error(`There is no Python ${unknown} here. There are: ${PYTHONS.join(", ")}.`);
  }
  try {
    viewFrom({ source: "", [key.replace(SECOND, "")]: value });
  } catch {
    throw new Error(`“${key}” cannot be “${text.slice(0, 60)}”.`);
  }
}

/** One that is wrong is left out. */
export function readSettings(fields: Field[], problems: Problem[]): Settings {
  const settings: Settings = {};
  for (const { key, value: text, line } of fields) {
    try {
      if (Object.hasOwn(settings, key)) throw new Error(`“${key}” is set twice.`);
      const value = readValue(key, text.trim());
      checkValue(key, value, text.trim());
      settings[key] = value;
    } catch (error) {
      problems.push({ line, message: messageOf(error) });
    }
  }
  return settings;
}

export function writeSetting(key: string, value: unknown): string {
  const isWord = (item: unknown): boolean => typeof item !== "object";
  if (typeof value === "boolean") return `${key}: ${value ? "yes" : "no"}`;
  if (typeof value === "string") return `${key}: ${value.replace(/\s*\n\s*/g, " ")}`.trimEnd();
  if (Array.isArray(value) && value.every(isWord)) return `${key}: ${value.join(", ")}`.trimEnd();
  return `${key}: ${JSON.stringify(value)}`;
}
