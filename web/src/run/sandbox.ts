// One run in a worker of its own. Whatever the worker says may be forged, so is checked and capped.
import * as v from "valibot";
import { runtimeOf } from "../engine/pyodide";
import { snapshotCache } from "../engine/snapshots";
import type { Interpreter, Job } from "./sandbox.worker";
import scriptUrl from "./sandbox.worker.ts?worker&url";

const MOST_OUTPUT = 1 << 20;
const MOST_ENDING = 32 << 20;
const MOST_MESSAGES = 20_000;

const Frame = v.object({
  id: v.number(),
  name: v.string(),
  offset: v.number(),
  line: v.nullable(v.number()),
});
const Locals = v.array(v.tuple([v.string(), v.string()]));
const Step = v.tuple([
  v.number(),
  v.number(),
  v.string(),
  v.number(),
  v.string(),
  v.nullable(Locals),
]);
const Ending = v.object({
  result: v.optional(v.string()),
  exception: v.optional(
    v.object({
      text: v.string(),
      frames: v.pipe(v.array(Frame), v.maxLength(5000)),
      missing: v.nullable(v.string()),
    }),
  ),
  steps: v.array(Step),
});
const Message = v.union([
  v.object({ started: v.literal(true) }),
  v.object({ output: v.string() }),
  v.object({ crash: v.string() }),
  v.object({ ending: v.pipe(v.string(), v.maxLength(MOST_ENDING), v.parseJson(), Ending) }),
]);

export type Frame = v.InferOutput<typeof Frame>;
export type Step = v.InferOutput<typeof Step>;

export interface Transcript extends Partial<v.InferOutput<typeof Ending>> {
  output: string;
  /** Why it did not end by itself. */
  cutShort?: string;
}

async function download(url: string): Promise<Response> {
  const response = await fetch(url).catch(() => Response.error());
  if (!response.ok)
    throw new Error(
      `${url.split("/").at(-1)} could not be downloaded. Try again when you are online.`,
    );
  return response;
}

export interface Kit extends Interpreter {
  script: string;
}

export async function kitFor(python: string): Promise<Kit> {
  const runtime = runtimeOf(python);
  const { url, files } = runtime;
  const entries = Object.keys(files).map(async (name) => [
    name,
    await (await download(url + name)).arrayBuffer(),
  ]);
  const [script, ...loaded] = await Promise.all([
    download(scriptUrl).then((response) => response.text()),
    ...entries,
  ]);
  return {
    script: `data:text/javascript,${encodeURIComponent(script)}`,
    files: Object.fromEntries(loaded),
    snapshot: await (await (await snapshotCache(runtime))?.match(url))?.bytes(),
  };
}

export interface Limits {
  seconds: number;
  stop: AbortSignal;
}

export function runInSandbox(
  { script, ...interpreter }: Kit,
  job: Job,
  { seconds, stop }: Limits,
  onOutput: (output: string) => void,
): Promise<Transcript> {
  const worker = new Worker(script, { type: "module" });
  let output = "";
  let size = 0;
  let messages = 0;
  let timer: ReturnType<typeof setTimeout> | undefined;
  return new Promise((resolve) => {
    const finish = (rest: Omit<Transcript, "output">): void => {
      worker.onmessage = null;
      worker.terminate();
      clearTimeout(timer);
      resolve({ ...rest, output });
    };
    const append = (text: string): void => {
      const room = new Uint8Array(Math.min(MOST_OUTPUT - size, 3 * text.length));
      const { read, written } = new TextEncoder().encodeInto(text, room);
      output += text.slice(0, read);
      size += written;
      if (read < text.length) finish({ cutShort: "Stopped at the limit of 1 MB of output." });
      else onOutput(output);
    };
    worker.onmessage = ({ data }) => {
      const parsed = v.safeParse(Message, data);
      const message =
        parsed.success && ++messages < MOST_MESSAGES
          ? parsed.output
          : { crash: "it sent the page something unexpected" };
      if ("output" in message) append(message.output);
      else if ("ending" in message) finish(message.ending);
      else if ("crash" in message)
        finish({ cutShort: `The interpreter crashed: ${message.crash.slice(0, 300)}` });
      else
        timer ??= setTimeout(finish, 1000 * seconds, {
          cutShort: `Stopped at the time limit of ${seconds} s.`,
        });
    };
    worker.onerror = (event) => {
      event.preventDefault();
      finish({
        cutShort: `The interpreter crashed: ${event.message?.slice(0, 300) ?? "it did not start"}`,
      });
    };
    stop.addEventListener("abort", () => finish({ cutShort: "Stopped." }));
    worker.postMessage({ job, interpreter });
  });
}
