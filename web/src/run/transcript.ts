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
  /** How it led to the next exception of its chain. */
  link: v.picklist(["", "cause", "context"]),
});
const Step = v.object({
  site: v.number(),
  /** The ids of the code that is running, from the innermost. */
  frames: v.array(v.number()),
  /** The slots that the site takes, then its variables. Null for one that is unbound. */
  values: v.array(v.nullable(v.string())),
  handling: v.nullable(v.string()),
  /** How many characters have been printed. */
  printed: v.number(),
});
const Ending = v.object({
  result: v.optional(v.string()),
  /** The earliest cause first. */
  exceptions: v.optional(v.pipe(v.array(Raised), v.maxLength(20))),
  missingModule: v.optional(v.string()),
  needsEventLoop: v.optional(v.boolean()),
  /** Null where there is no break, or it is not known. */
  reachedBreak: v.nullable(v.boolean()),
  /** How often each probe ran. */
  counts: v.array(v.number()),
  /** For each inspected code object, its bytes as the interpreter has left them, in hexadecimal. */
  adaptive: v.array(v.string()),
});
const json = <Schema extends v.GenericSchema>(schema: Schema) =>
  v.pipe(v.string(), v.maxLength(MOST_JSON), v.parseJson(), schema);

const Message = v.union([
  v.object({ started: v.literal(true) }),
  v.object({ output: v.string() }),
  v.object({ steps: json(v.array(Step)) }),
  v.object({ wantsInput: v.literal(true) }),
  v.object({ crash: v.string() }),
  v.object({ ending: json(Ending), readClock: v.boolean() }),
]);

export type Frame = v.InferOutput<typeof Frame>;
export type Raised = v.InferOutput<typeof Raised>;
export type Step = v.InferOutput<typeof Step>;
export type Message = v.InferOutput<typeof Message>;

export interface Transcript extends Partial<v.InferOutput<typeof Ending>> {
  output: string;
  steps: Step[];
  /** Why it did not end by itself. */
  cutShort?: string;
  wantsInput?: boolean;
  readClock?: boolean;
}

export function messageFrom(data: unknown): Message | undefined {
  const parsed = v.safeParse(Message, data);
  return parsed.success ? parsed.output : undefined;
}
