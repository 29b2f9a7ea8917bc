// The compilers, each started when it is first needed.
import { type Signal, signal } from "@preact/signals";
import { proxy, type Remote, wrap } from "comlink";
import { toUint8Array } from "js-base64";
import example from "../state/example.py.txt?raw";
import { messageOf } from "../state/notices";
import type { CompilerApi, Problem } from "./compiler.worker";
import { isOffline, keepOffline } from "./offline";
import { runtimeOf } from "./pyodide";
import { snapshotCache } from "./snapshots";

export const MOST_SOURCE = 2 << 20;
export const SOURCE_LIMIT = "The source is past the limit of 2 MB.";

export class LoadError extends Error {}

async function causeOf(error: unknown): Promise<string> {
  if (await isOffline()) return "you are offline, and this browser has not downloaded it yet.";
  return messageOf(error);
}

class Compiler {
  /** From 0 to 1 while it loads. */
  readonly progress: Signal<number | undefined> = signal(undefined);
  #worker: Worker | undefined;
  #ready: Promise<Remote<CompilerApi>> | undefined;
  #last: { source: string; result: Uint8Array<ArrayBuffer> | Problem };

  constructor(readonly python: string) {
    this.#last = {
      source: example,
      result: toUint8Array(RUNTIMES[python]?.example ?? "") as Uint8Array<ArrayBuffer>,
    };
  }

  async #load(): Promise<Remote<CompilerApi>> {
    const runtime = runtimeOf(this.python);
    const worker = new Worker(new URL("./compiler.worker.ts", import.meta.url), { type: "module" });
    const api = wrap<CompilerApi>(worker);
    const broken = new Promise((_, reject) =>
      worker.addEventListener("error", (event) =>
        reject(event.message ?? "its worker did not start"),
      ),
    );
    const onProgress = (share: number): void => {
      if (this.progress.peek() !== undefined) this.progress.value = share;
    };
    this.#worker = worker;
    this.progress.value = 0;
    try {
      await Promise.race([api.start(runtime, proxy(onProgress)), broken]);
      keepOffline(runtime);
      return api;
    } catch (error) {
      this.#discard();
      await (await snapshotCache(runtime))?.delete(runtime.url);
      throw new LoadError(`Python ${runtime.exact} could not be loaded: ${await causeOf(error)}`);
    } finally {
      this.progress.value = undefined;
    }
  }

  #discard(): void {
    this.#worker?.terminate();
    this.#ready = undefined;
  }

  start(): Promise<Remote<CompilerApi>> {
    this.#ready ??= this.#load();
    return this.#ready;
  }

  /** Whether it is loaded, or on its way. */
  get isStarted(): boolean {
    return this.#ready !== undefined;
  }

  /** An interpreter that fails is in no state to go on, so the next request starts another. */
  async use<Result>(
    work: (api: Remote<CompilerApi>) => Promise<Result>,
  ): Promise<Result | Problem> {
    const api = await this.start();
    return work(api).catch((error): Problem => {
      this.#discard();
      return {
        message: `Python ${this.python} crashed while compiling this source (${messageOf(error)}).`,
      };
    });
  }

  /** For text other than the source, which `compile` goes on remembering. */
  async compileAside(text: string): Promise<Uint8Array<ArrayBuffer> | Problem> {
    if (new Blob([text]).size > MOST_SOURCE) return { message: SOURCE_LIMIT };
    return this.use(async (api) => api.compile(text));
  }

  async compile(source: string): Promise<Uint8Array<ArrayBuffer> | Problem> {
    if (source === this.#last.source) return this.#last.result;
    const result = await this.compileAside(source);
    this.#last = { source, result };
    return result;
  }
}

const compilers = new Map<string, Compiler>();

export function compilerFor(python: string): Compiler {
  const compiler = compilers.get(python) ?? new Compiler(python);
  compilers.set(python, compiler);
  return compiler;
}
