// Everything that decides what the page shows. A link, a draft and a saved file each hold one.
import * as v from "valibot";

export const PYTHONS = Object.keys(RUNTIMES);
export const DEFAULT_PYTHON = "3.13";

const count = v.pipe(v.number(), v.integer(), v.minValue(0), v.maxValue(2 ** 31 - 1));
const flag = v.optional(v.boolean(), false);
const text = v.optional(v.string(), "");
const list = <Item extends v.GenericSchema>(item: Item) => v.optional(v.array(item), () => []);

// `code` is a fingerprint of the instructions up to the break, so that an edit cannot move it.
const OffsetBreak = v.object({
  python: v.string(),
  function: v.string(),
  offset: count,
  code: v.optional(v.string()),
});

const Assembly = v.object({ python: v.string(), function: v.string(), text: v.string() });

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
  pyc: v.optional(
    v.pipe(v.string(), v.regex(/^[A-Za-z0-9+/]*={0,2}$/, "a .pyc must be in base64")),
  ),
  file: text,
  python: v.optional(v.array(v.string()), () => [DEFAULT_PYTHON]),
  logPython: text,
  function: text,
  lines: list(count),
  skipMarkers: list(count),
  at: list(OffsetBreak),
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
export type OffsetBreak = v.InferOutput<typeof OffsetBreak>;
export type CodeFocus = v.InferOutput<typeof CodeFocus>;
export type Focus = NonNullable<View["selection"]>;

export const BLANK: View = v.parse(ViewSchema, {});

/** As the editor holds text: no byte order mark, and one kind of line end. */
export const tidy = (source: string): string =>
  source.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");

export function viewFrom(stored: unknown): View {
  const result = v.safeParse(ViewSchema, stored);
  if (!result.success)
    throw new Error(`its “${v.getDotPath(result.issues[0]) ?? "state"}” is not of the right form`);
  if (!["source", "log", "pyc"].some((key) => key in (stored as object)))
    throw new Error("it holds no source");
  const view = result.output;
  return { ...view, source: tidy(view.source), log: view.log && tidy(view.log) };
}

/** Without what is at its default, and with the exact versions that show it. */
export function toStored(view: View): Partial<View> {
  const isSource = view.log === undefined && view.pyc === undefined;
  const pythons = isSource ? view.python.flatMap((python) => RUNTIMES[python]?.exact ?? []) : [];
  const differs = ([key, value]: [string, unknown]): boolean =>
    value !== undefined && JSON.stringify(value) !== JSON.stringify(BLANK[key as keyof View]);
  return {
    ...(isSource && { source: view.source, python: view.python }),
    ...Object.fromEntries(Object.entries(view).filter(differs)),
    made: { opsplit: OPSPLIT_VERSION, pythons },
  };
}
