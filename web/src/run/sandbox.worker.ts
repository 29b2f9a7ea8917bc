// Runs a stranger's code. It is started from a data: URL, so it has no origin and no storage, and
// its frame's policy keeps it from the network. The page hands it every file that Pyodide needs.
import type { Loader, Pyodide } from "../engine/pyodide";
import consoleText from "./console.py?raw";
import experiments from "./experiments.py?raw";
import type { Job } from "./job";
import recorder from "./recorder.py?raw";
import runner from "./runner.py?raw";
import values from "./values.py?raw";

export interface Interpreter {
  files: Record<string, ArrayBuffer>;
  /** A copy, made before the compiler saw any source. */
  snapshot?: Uint8Array;
}

const HOME = "https://pyodide.invalid/";
const post = self.postMessage.bind(self) as (message: unknown) => void;
const asModule = (text: string) =>
  import(/* @vite-ignore */ `data:text/javascript,${encodeURIComponent(text)}`);

function serve(files: Interpreter["files"]): void {
  const fileAt = (url: unknown): ArrayBuffer | undefined =>
    files[String(url).split("/").at(-1) ?? ""];
  const headers = { "Content-Type": "application/wasm" };
  self.fetch = async (url) => {
    if (!fileAt(url)) throw new TypeError("code that is run here has no network");
    return new Response(fileAt(url), { headers });
  };
  class Request {
    status = 200;
    response: ArrayBuffer | undefined;
    onload?: (event: object) => void;
    open(_method: string, url: string): void {
      this.response = fileAt(url);
      if (!this.response) throw new TypeError("code that is run here has no network");
    }
    send(): void {
      setTimeout(() => this.onload?.({}));
    }
  }
  Object.assign(self, { XMLHttpRequest: Request });
}

let randomDraws = 0;

// Both runs must get the same hash seed and random numbers, or they could not be compared.
function fixRandomness(): void {
  let state = 1;
  randomDraws = 0;
  crypto.getRandomValues = (array) => {
    randomDraws++;
    const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
    for (let index = 0; index < bytes.length; index++) {
      state = (Math.imul(state, 1664525) + 1013904223) | 0;
      bytes[index] = state >>> 24;
    }
    return array;
  };
}

async function boot({ files, snapshot }: Interpreter): Promise<Pyodide> {
  const text = (name: string): string =>
    new TextDecoder()
      .decode(files[name])
      .replaceAll("import.meta.url", JSON.stringify(HOME + name));
  const options: Record<string, unknown> = { indexURL: HOME, _loadSnapshot: snapshot };
  if (files["pyodide.asm.mjs"])
    options.createPyodideModule = (await asModule(text("pyodide.asm.mjs"))).default;
  else
    new Function(
      `${text("pyodide.asm.js")}\n;globalThis._createPyodideModule = _createPyodideModule;`,
    )();
  return ((await asModule(text("pyodide.mjs"))) as Loader).loadPyodide(options);
}

// A run that is stopped cannot send what it has held back, so writes go at once up to this many.
const MOST_SENT_SINGLY = 100_000;

/** What runner.py can ask of the worker. */
class Host {
  readClock = false;
  #pending = "";
  #sent = 0;

  constructor(readonly job: Job) {}

  flush = (): void => {
    if (this.#pending) post({ output: this.#pending });
    this.#pending = "";
    this.#sent++;
  };

  write = (text: string): void => {
    this.#pending += text;
    if (this.#sent < MOST_SENT_SINGLY || this.#pending.length > 2000) this.flush();
  };

  record = (steps: string): void => post({ steps });

  /** It does not return: the page ends this worker. */
  waitForInput = (): never => {
    this.flush();
    post({ wantsInput: true });
    for (;;);
  };

  sleep = (seconds: number): void => {
    const end = performance.now() + 1000 * seconds;
    while (performance.now() < end);
  };

  /** All of Python's clocks come from these two. */
  start = (): void => {
    const { clockStart } = this.job;
    const [realDate, realTimer] = [Date.now, performance.now.bind(performance)];
    let ticks = 0;
    const read = (real: () => number, start: number): number => {
      this.readClock = true;
      return clockStart === undefined ? real() : start + ++ticks;
    };
    Date.now = () => read(realDate, clockStart ?? 0);
    performance.now = () => read(realTimer, 1_000_000);
    if (clockStart !== undefined)
      Object.defineProperty(performance, "timeOrigin", { value: clockStart });
    fixRandomness(); // anew, as what a start of Python draws depends on whether it had a snapshot
    post({ started: true });
  };
}

// Each imports only those before it. Afterwards they are taken out of the program's sight.
const MODULES = { values, recorder, console: consoleText, experiments, runner };
const LOAD_MODULES = `
import json, sys
def load(texts):
    for name, text in texts.items():
        sys.modules[name] = type(sys)(name)
        exec(compile(text, f"<opsplit {name}>", "exec"), vars(sys.modules[name]))
    return [sys.modules.pop(name) for name in texts]
modules = load(json.loads(${JSON.stringify(JSON.stringify(MODULES))}))
run = modules[-1].run`;

async function prepare(interpreter: Interpreter): Promise<Pyodide> {
  serve(interpreter.files);
  fixRandomness();
  const pyodide = await boot(interpreter);
  pyodide.runPython(LOAD_MODULES);
  return pyodide;
}

async function run(prepared: Promise<Pyodide>, job: Job): Promise<void> {
  const { pyc, ...request } = job;
  const host = new Host(job);
  try {
    const ending = (await prepared).globals.get("run")(pyc, JSON.stringify(request), host);
    host.flush();
    post({ ending, readClock: host.readClock, readEntropy: randomDraws > 0 });
  } catch (error) {
    host.flush();
    post({ crash: String((error as Error)?.message ?? error) });
  }
}

// First comes the interpreter, which starts at once. Then, perhaps much later, comes the one job.
self.onmessage = (first: MessageEvent<Interpreter>) => {
  const prepared = prepare(first.data);
  const sayReady = (): void => post({ ready: true });
  prepared.then(sayReady, sayReady); // the job reports a failure
  self.onmessage = (second: MessageEvent<Job>) => {
    self.onmessage = null;
    run(prepared, second.data);
  };
};
