// The texts of a view. Its writing is what a user typed or opened, which must never be lost. Its
// contents are those that can run to megabytes, and so are stored apart from its settings.
import { dataOf } from "./input";
import type { Program, StoredView, View } from "./view";

const programsOf = (view: View): Program[] => (view.other ? [view, view.other] : [view]);

function filesOf({ input, sources }: Program): string[] {
  const accompanying = "base64" in input ? input.source : "";
  return [dataOf(input), accompanying, ...sources.map(({ text }) => text)];
}

function writingOf(view: View): string[] {
  const typedIn = ({ call, assembly }: Program): string[] => [
    call,
    ...assembly.map(({ text }) => text),
  ];
  return [view.course, ...programsOf(view).flatMap((one) => [...filesOf(one), ...typedIn(one)])];
}

function contentsOf(view: View): string[] {
  const heldBy = (program: Program): string[] => [
    program.input.kind,
    ...filesOf(program),
    ...program.sources.map(({ file }) => file),
    ...Object.values(program.compiled),
  ];
  return [view.course, ...programsOf(view).flatMap(heldBy)];
}

/** Of its contents, in characters. */
export const sizeOf = (view: View): number =>
  contentsOf(view).reduce((sum, { length }) => sum + length, 0);

export function hasSameWriting(one: View, other: View): boolean {
  const [texts, others] = [writingOf(one), writingOf(other)];
  return texts.length === others.length && texts.every((text, index) => text === others[index]);
}

export function keepsWriting(before: View, after: View): boolean {
  const kept = writingOf(after);
  return writingOf(before).every((text) => !text || kept.includes(text));
}

// ---- Digests, by which texts are compared with those in storage ----

const LEAST_REMEMBERED = 50_000;
const MOST_REMEMBERED = 8;
/** Spares reading megabytes again at every click. */
const remembered: { text: string; digest: string }[] = [];

/** Its length, and two hashes of 32 bits. */
function digestOf(text: string): string {
  const known = remembered.find((one) => one.text === text);
  if (known) return known.digest;
  let [first, second] = [0x811c9dc5, 0];
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    first = Math.imul(first ^ unit, 0x01000193);
    second = Math.imul(second + unit, 0x9e3779b1) ^ (second >>> 15);
  }
  const digest = [text.length, first >>> 0, second >>> 0].map((one) => one.toString(36)).join(".");
  if (text.length >= LEAST_REMEMBERED) remembered.unshift({ text, digest });
  remembered.splice(MOST_REMEMBERED);
  return digest;
}

const digestOfAll = (texts: string[]): string => digestOf(texts.map(digestOf).join());
export const writingDigest = (view: View): string => digestOfAll(writingOf(view));
export const contentsDigest = (view: View): string => digestOfAll(contentsOf(view));

// ---- The stored form, in two parts ----

type Part = Partial<StoredView>;

export function takeApart(stored: Part): { contents: Part; settings: Part } {
  const { source, log, pyc, capture, sources, compiled, course, other, ...settings } = stored;
  const second = other && takeApart(other);
  return {
    contents: { source, log, pyc, capture, sources, compiled, course, other: second?.contents },
    settings: { ...settings, other: second?.settings },
  };
}

export function putTogether(contents: Part, settings: Part): Part {
  const other = contents.other && { ...settings.other, ...contents.other };
  return { ...settings, ...contents, other };
}
