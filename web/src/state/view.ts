// Everything that decides what the page shows. A link, a draft and a saved file each hold one view.
import * as v from "valibot";

export const PYTHONS = Object.keys(RUNTIMES);
export const DEFAULT_PYTHON = "3.13";
const SAVED_FORMAT = 1;

const count = v.pipe(v.number(), v.integer(), v.minValue(0), v.maxValue(2 ** 31 - 1));
const flag = v.optional(v.boolean(), false);
const text = v.optional(v.string(), "");
const base64 = v.pipe(v.string(), v.regex(/^[A-Za-z0-9+/]*={0,2}$/));
const list = <Item extends v.GenericSchema>(item: Item) => v.optional(v.array(item), () => []);

// Of the instructions on `line` that read as `spelling`, which are `among` in all, the `nth`.
const Place = v.object({ line: count, spelling: v.string(), nth: count, among: count });

// A break is found by its `place`, which it gets when the source is first edited. Until then it
// is found by `offset`, where `code` is a fingerprint of the instructions up to there.
const OffsetBreak = v.object({
  python: v.string(),
  function: v.string(),
  offset: count,
  code: v.optional(v.string()),
  place: v.optional(Place),
});

// `code` is a fingerprint of the function that the text was written for.
const Assembly = v.object({
  python: v.string(),
  function: v.string(),
  text: v.string(),
  code: v.optional(v.string()),
});

// `piece` is absent for the original.
const CodeFocus = v.object({
  python: v.string(),
  piece: v.optional(count),
  start: count,
  end: count,
});
// In the order of a report's positions: line, end line, column, end column.
const SourceFocus = v.object({ span: v.tuple([count, count, count, count]) });

const ViewSchema = v.object({
  source: text,
  log: v.optional(v.string()),
  pyc: v.optional(base64),
  capture: v.optional(base64),
  sources: list(v.object({ file: v.string(), text: v.string() })),
  compiled: v.optional(v.record(v.string(), base64), () => ({})),
  file: text,
  python: v.optional(v.array(v.string()), () => [DEFAULT_PYTHON]),
  logPython: text,
  function: text,
  lines: list(count),
  skipMarkers: list(count),
  at: list(OffsetBreak),
  skipAt: list(OffsetBreak),
  handOver: v.optional(v.picklist(["", "call", "driver"]), ""),
  like: text,
  with: v.optional(v.picklist(["carry", "reenter"]), "carry"),
  nested: flag,
  graphCall: flag,
  guard: text,
  around: text,
  passes: list(v.string()),
  assembly: list(Assembly),
  call: text,
  selection: v.optional(v.union([CodeFocus, SourceFocus])),
  tableBytes: flag,
  caches: flag,
  stacked: flag,
  show: v.optional(v.picklist(["", "instructions", "python"]), ""),
  unfolded: flag,
  compare: text,
  panel: v.optional(v.string(), "split"),
  lesson: text,
  made: v.optional(v.object({ opsplit: v.string(), pythons: list(v.string()) })),
});

export type View = v.InferOutput<typeof ViewSchema>;
export type Place = v.InferOutput<typeof Place>;
export type OffsetBreak = v.InferOutput<typeof OffsetBreak>;
export type AssemblyEdit = v.InferOutput<typeof Assembly>;
export type CodeFocus = v.InferOutput<typeof CodeFocus>;
export type Focus = NonNullable<View["selection"]>;

export const BLANK: View = v.parse(ViewSchema, {});

// ---- The input ----

/** A view's input is the first of these fields that it has. */
const INPUT_KINDS = ["log", "capture", "pyc", "source"] as const;
export type InputKind = (typeof INPUT_KINDS)[number];

export const kindOf = (view: View): InputKind =>
  INPUT_KINDS.find((kind) => view[kind] !== undefined) ?? "source";

/** Text, or base64 for a .pyc or a capture. */
export const inputOf = (view: View): string => view[kindOf(view)] ?? "";

/** The fields of a view that can run to megabytes. */
export type Contents = Pick<View, InputKind | "sources" | "compiled">;
export type Settings = Omit<View, keyof Contents>;

export function takeApart(view: View): { contents: Contents; settings: Settings } {
  const { source, log, pyc, capture, sources, compiled, ...settings } = view;
  return { contents: { source, log, pyc, capture, sources, compiled }, settings };
}

function textsOf({ source, log, pyc, capture, sources, compiled }: Contents): string[] {
  const beside = sources.map((one) => one.text);
  return [source, log ?? "", pyc ?? "", capture ?? "", ...beside, ...Object.values(compiled)];
}

/** In characters. */
export const sizeOf = (contents: Contents): number =>
  textsOf(contents).reduce((sum, { length }) => sum + length, 0);

export function haveSameContents(one: Contents, other: Contents): boolean {
  const [texts, others] = [textsOf(one), textsOf(other)];
  return texts.length === others.length && texts.every((each, index) => each === others[index]);
}

/** As the editor holds text: no byte order mark, and one kind of line end. */
export const tidy = (source: string): string =>
  source.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");

// ---- The stored form ----

export function viewFrom(stored: unknown): View {
  const result = v.safeParse(ViewSchema, stored);
  if (!result.success)
    throw new Error(`its “${v.getDotPath(result.issues[0]) ?? "state"}” is not of the right form`);
  if (!INPUT_KINDS.some((key) => key in (stored as object))) throw new Error("it holds no source");
  const view = result.output;
  return {
    ...view,
    source: tidy(view.source),
    log: view.log && tidy(view.log),
    sources: view.sources.map((one) => ({ ...one, text: tidy(one.text) })),
  };
}

function isDefault(key: string, value: unknown): boolean {
  const blank = BLANK[key as keyof View];
  return typeof value === "object"
    ? JSON.stringify(value) === JSON.stringify(blank)
    : value === blank;
}

/** Without what is at its default, and with the exact versions that show it. */
export function toStored(view: View): Partial<View> {
  const isSource = kindOf(view) === "source";
  const pythons = isSource ? view.python.flatMap((python) => RUNTIMES[python]?.exact ?? []) : [];
  const differing = Object.entries(view).filter(
    ([key, value]) => value !== undefined && !isDefault(key, value),
  );
  return {
    ...(isSource && { source: view.source, python: view.python }),
    ...Object.fromEntries(differing),
    made: { opsplit: OPSPLIT_VERSION, pythons },
  };
}

/** What a saved file, or a saved page, holds as JSON. */
export const toSaved = (view: View): object => ({ opsplit: SAVED_FORMAT, view: toStored(view) });

export function viewOfSaved(json: string): View {
  const saved = JSON.parse(json);
  if (saved?.opsplit > SAVED_FORMAT)
    throw new Error(`it is in a newer format (${saved.opsplit}) than this opsplit reads`);
  if (saved?.opsplit !== SAVED_FORMAT) throw new Error("it is not a view that opsplit saved");
  return viewFrom(saved.view);
}

/** Of a saved page, which holds a saved view in one of its elements. */
export function viewOfPage(page: Document): View {
  return viewOfSaved(page.getElementById("saved-view")?.textContent || "null");
}
