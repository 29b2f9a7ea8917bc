// Everything that decides what the page shows. A link, a draft and a saved file each hold one view.
import * as v from "valibot";
import { type Input, inputFrom, sourceInput, storedInput, tidy } from "./input";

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

const Problem = v.object({
  message: v.string(),
  where: v.optional(v.array(v.nullable(v.number()))),
});

const INPUT_FIELDS = {
  source: v.optional(v.string()),
  log: v.optional(v.string()),
  pyc: v.optional(base64),
  capture: v.optional(base64),
};

/** What each of two compared programs has for itself, besides its input. */
const PROGRAM_FIELDS = {
  sources: list(v.object({ file: v.string(), text: v.pipe(v.string(), v.transform(tidy)) })),
  compiled: v.optional(v.record(v.string(), base64), () => ({})),
  // In a saved page: why a version has no code, and whose code is not what the source compiles to.
  problems: v.optional(v.record(v.string(), Problem), () => ({})),
  mismatched: list(v.string()),
  file: text,
  logPython: text,
  pycPython: text,
  function: text,
  lines: list(count),
  skipMarkers: list(count),
  at: list(OffsetBreak),
  skipAt: list(OffsetBreak),
  assembly: list(Assembly),
  call: text,
  site: text,
  selection: v.optional(v.union([CodeFocus, SourceFocus])),
};

/** What they share. */
const SHARED_FIELDS = {
  python: v.optional(v.array(v.string()), () => [DEFAULT_PYTHON]),
  handOver: v.optional(v.picklist(["", "call", "driver"]), ""),
  like: text,
  with: v.optional(v.picklist(["carry", "reenter"]), "carry"),
  nested: flag,
  graphCall: flag,
  guard: text,
  around: text,
  passes: list(v.string()),
  tableBytes: flag,
  caches: flag,
  stacked: flag,
  show: v.optional(v.picklist(["", "instructions", "python"]), ""),
  unfolded: flag,
  compare: text,
  panel: v.optional(v.string(), "split"),
  stage: text,
  folded: flag,
  byFrame: flag,
  course: text,
  lesson: text,
  made: v.optional(v.object({ opsplit: v.string(), pythons: list(v.string()) })),
};

const ProgramSchema = v.object(PROGRAM_FIELDS);
const SharedSchema = v.object(SHARED_FIELDS);
const StoredProgram = v.object({ ...INPUT_FIELDS, ...PROGRAM_FIELDS });
const StoredSchema = v.object({
  ...StoredProgram.entries,
  ...SHARED_FIELDS,
  other: v.optional(StoredProgram),
});

export type Program = v.InferOutput<typeof ProgramSchema> & { input: Input };
export type View = Program & v.InferOutput<typeof SharedSchema> & { other?: Program };
/** As a link holds it, and as a lesson may state it. */
export type StoredView = v.InferInput<typeof StoredSchema>;
export type Place = v.InferOutput<typeof Place>;
export type OffsetBreak = v.InferOutput<typeof OffsetBreak>;
export type AssemblyEdit = v.InferOutput<typeof Assembly>;
export type CodeFocus = v.InferOutput<typeof CodeFocus>;
export type Focus = NonNullable<View["selection"]>;

export const BLANK_PROGRAM: Program = { ...v.parse(ProgramSchema, {}), input: sourceInput("") };
export const BLANK: View = { ...BLANK_PROGRAM, ...v.parse(SharedSchema, {}) };

export const isProgramField = (name: string): boolean => name === "input" || name in PROGRAM_FIELDS;

export const programOf = (view: View): Program =>
  Object.fromEntries(Object.entries(view).filter(([name]) => isProgramField(name))) as Program;

// ---- The stored form ----

/** Undefined if it holds no input. */
function programFrom(stored: v.InferOutput<typeof StoredProgram>): Program | undefined {
  const input = inputFrom(stored);
  return input && { ...v.parse(ProgramSchema, stored), input };
}

/** A course needs no input, as its first lesson gives one. */
export function viewFrom(stored: unknown): View {
  const result = v.safeParse(StoredSchema, stored);
  if (!result.success)
    throw new Error(`its “${v.getDotPath(result.issues[0]) ?? "state"}” is not of the right form`);
  const { output } = result;
  const program = programFrom(output.course ? { source: "", ...output } : output);
  if (!program) throw new Error("it holds no source");
  const other = output.other && programFrom(output.other);
  if (output.other && !other) throw new Error("its “other” holds no source");
  const shared = v.parse(SharedSchema, output);
  const course = tidy(shared.course);
  return {
    ...program,
    ...shared,
    course,
    ...(other && { other }),
  };
}

function isDefault(key: string, value: unknown): boolean {
  const blank = BLANK[key as keyof View];
  return typeof value === "object"
    ? JSON.stringify(value) === JSON.stringify(blank)
    : value === blank;
}

function withoutDefaults({ input, ...fields }: Program): StoredView {
  const differing = Object.entries(fields).filter(
    ([key, value]) => value !== undefined && !isDefault(key, value),
  );
  return { ...storedInput(input), ...Object.fromEntries(differing) };
}

/** Without what is at its default, and with the exact versions that show it. */
export function toStored({ other, ...view }: View): StoredView {
  const isCompiled = view.input.kind === "source" || other?.input.kind === "source";
  const pythons = view.python.flatMap((python) => RUNTIMES[python]?.exact ?? []);
  return {
    ...withoutDefaults(view),
    ...(isCompiled && { python: view.python }),
    ...(other && { other: withoutDefaults(other) }),
    made: { opsplit: OPSPLIT_VERSION, pythons: isCompiled ? pythons : [] },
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
