// What the sandbox tells the page. It may be forged, so it is checked and capped.
import * as v from "valibot";

const MOST_JSON = 32 << 20;

const Frame = v.object({
  id: v.number(),
  name: v.string(),
  offset: v.number(),
  line: v.nullable(v.number()),
});
const Raised = v.object({
  text: v.string(),
  frames: v.pipe(v.array(Frame), v.maxLength(5000)),
  /** How many frames came before those. */
  earlier: v.number(),
  /** How it led to the next exception of its chain. */
  link: v.picklist(["", "cause", "context"]),
});
const Step = v.object({
  site: v.number(),
  /** The numbers of the recorded frames, from the innermost. Each call has its own. */
  frames: v.array(v.number()),
  /** The slots that the site takes, then its variables. Null for one that is unbound. */
  values: v.array(v.nullable(v.string())),
  handling: v.nullable(v.string()),
  /** How many characters have been printed. */
  printed: v.number(),
});
const Ending = v.strictObject({
  /** Why the call is no expression. Then nothing was run. */
  badCall: v.optional(v.string()),
  result: v.optional(v.string()),
  /** What sys.exit() reported, unless that was success. */
  exit: v.optional(v.string()),
  /** The earliest cause first. */
  exceptions: v.optional(v.pipe(v.array(Raised), v.maxLength(20))),
  missingModule: v.optional(v.string()),
  needsEventLoop: v.optional(v.boolean()),
  /** Null where there is no break, or it is not known. */
  reachedBreak: v.nullish(v.boolean()),
  drewRandom: v.optional(v.boolean()),
  /** How often each probe ran. */
  counts: v.optional(v.array(v.number())),
  /** For each inspected code object, its bytes as the interpreter has left them, in hexadecimal. */
  adaptive: v.optional(v.array(v.string())),
});
const json = <Schema extends v.GenericSchema>(schema: Schema) =>
  v.pipe(v.string(), v.maxLength(MOST_JSON), v.parseJson(), schema);

const Message = v.union([
  v.object({ ready: v.literal(true) }),
  v.object({ started: v.literal(true) }),
  v.object({ output: v.string() }),
  v.object({ steps: json(v.array(Step)) }),
  v.object({ wantsInput: v.literal(true) }),
  v.object({ crash: v.string() }),
  v.object({ ending: json(Ending), readClock: v.boolean(), readEntropy: v.boolean() }),
]);

export const TranscriptSchema = v.object({
  ...Ending.entries,
  output: v.string(),
  steps: v.array(Step),
  /** Why it did not end by itself. */
  cutShort: v.optional(v.string()),
  wantsInput: v.optional(v.boolean()),
  readClock: v.optional(v.boolean()),
});

export type Frame = v.InferOutput<typeof Frame>;
export type Raised = v.InferOutput<typeof Raised>;
export type Step = v.InferOutput<typeof Step>;
export type Message = v.InferOutput<typeof Message>;
export type Transcript = v.InferOutput<typeof TranscriptSchema>;

export const STOPPED = "Stopped.";
export const MOST_STEPS = 20_000;

/** Whether it came to its own end. */
export const isWhole = ({ cutShort, wantsInput, badCall }: Transcript): boolean =>
  !cutShort && !wantsInput && !badCall;

export function messageFrom(data: unknown): Message | undefined {
  const parsed = v.safeParse(Message, data);
  return parsed.success ? parsed.output : undefined;
}
