// A worker that starts Python, runs one job, and is thrown away.
import { runtimeOf } from "../engine/pyodide";
import { snapshotCache } from "../engine/snapshots";
import { confinedWorker } from "./cell";
import type { Job } from "./job";
import type { Interpreter } from "./sandbox.worker";
import scriptUrl from "./sandbox.worker.ts?worker&url";
import {
  type Message,
  MOST_STEPS,
  messageFrom,
  STOPPED,
  type Step,
  type Transcript,
} from "./transcript";

const MOST_OUTPUT = 1 << 20;
const MOST_MESSAGES = 150_000;
const TOO_DEEP =
  "The recursion went deeper than the browser's own stack allows, before Python could raise RecursionError.";

async function download(url: string): Promise<Response> {
  const response = await fetch(url).catch(() => Response.error());
  if (!response.ok)
    throw new Error(
      `${url.split("/").at(-1)} could not be downloaded. Try again when you are online.`,
    );
  return response;
}

export interface Kit extends Interpreter {
  startWorker: () => Worker;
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
  const snapshot = await (await (await snapshotCache(runtime))?.match(url))?.arrayBuffer();
  const ConfinedWorker = await confinedWorker();
  return {
    startWorker: () =>
      new ConfinedWorker(`data:text/javascript,${encodeURIComponent(script)}`, { type: "module" }),
    files: Object.fromEntries(loaded),
    snapshot: snapshot && new Uint8Array(snapshot),
  };
}

export interface Limits {
  seconds: number;
  stop: AbortSignal;
}

function crashWords(cause: string): string {
  const isTooDeep = /Maximum call stack size|too much recursion/.test(cause);
  return isTooDeep ? TOO_DEEP : `The interpreter crashed: ${cause.slice(0, 300)}`;
}

/** Keeps text up to the limit of bytes. */
class OutputText {
  text = "";
  #size = 0;

  /** False if not all of it fitted. */
  append(text: string): boolean {
    const room = new Uint8Array(Math.min(MOST_OUTPUT - this.#size, 3 * text.length));
    const { read, written } = new TextEncoder().encodeInto(text, room);
    this.text += text.slice(0, read);
    this.#size += written;
    return read === text.length;
  }
}

export class Sandbox {
  /** Resolves when Python has started, or has failed to. */
  readonly ready: Promise<void>;
  readonly #worker: Worker;
  /** What went wrong before there was a job to tell. */
  #earlyCrash: string | undefined;
  #take = (message: Message): void => {
    if ("crash" in message) this.#earlyCrash = message.crash;
  };

  constructor({ startWorker, ...interpreter }: Kit) {
    const worker = startWorker();
    let messages = 0;
    this.#worker = worker;
    this.ready = new Promise((resolve) => {
      worker.onmessage = ({ data }) => {
        const message = ++messages < MOST_MESSAGES ? messageFrom(data) : undefined;
        resolve();
        this.#take(message ?? { crash: "it sent the page something unexpected" });
      };
      worker.onerror = (event) => {
        event.preventDefault();
        resolve();
        this.#take({ crash: event.message ?? "it did not start" });
      };
    });
    worker.postMessage(interpreter);
  }

  close(): void {
    this.#worker.onmessage = null;
    this.#worker.terminate();
  }

  run(job: Job, { seconds, stop }: Limits, onOutput?: (all: string) => void): Promise<Transcript> {
    const output = new OutputText();
    const steps: Step[] = [];
    let timer: ReturnType<typeof setTimeout> | undefined;
    return new Promise((resolve) => {
      const onStop = (): void => finish({ cutShort: STOPPED });
      const finish = (rest: Partial<Transcript>): void => {
        this.close();
        clearTimeout(timer);
        stop.removeEventListener("abort", onStop);
        resolve({ ...rest, output: output.text, steps });
      };
      this.#take = (message) => {
        if ("output" in message) {
          if (output.append(message.output)) onOutput?.(output.text);
          else finish({ cutShort: "Stopped at the limit of 1 MB of output." });
        } else if ("steps" in message) {
          steps.push(...message.steps.slice(0, MOST_STEPS - steps.length));
          if (steps.length === MOST_STEPS) onStop(); // the rest would not be recorded
        } else if ("ending" in message) {
          const { ending, readClock, readEntropy } = message;
          finish({ ...ending, readClock, drewRandom: ending.drewRandom || readEntropy });
        } else if ("wantsInput" in message) {
          finish(message);
        } else if ("crash" in message) {
          finish({ cutShort: crashWords(message.crash) });
        } else if ("started" in message) {
          const cutShort = `Stopped at the time limit of ${seconds} s.`;
          timer ??= setTimeout(finish, 1000 * seconds, { cutShort });
        }
      };
      stop.addEventListener("abort", onStop);
      if (this.#earlyCrash) this.#take({ crash: this.#earlyCrash });
      else this.#worker.postMessage(job);
    });
  }
}
