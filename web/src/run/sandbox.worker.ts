// Runs a stranger's code. It is started from a data: URL, so it has no origin and no storage, and
// its frame's policy keeps it from the network. The page hands it every file that Pyodide needs.
import type { Loader, Pyodide } from "../engine/pyodide";
import recorder from "./recorder.py?raw";
import runner from "./runner.py?raw";

export interface Interpreter {
  files: Record<string, ArrayBuffer>;
  /** A copy, made before the compiler saw any source. */
  snapshot?: Uint8Array;
}

export interface Job {
  pyc: Uint8Array;
  call: string;
  /** For each probe in the code, which of its values are cells. */
  cells: number[][];
  /** The code objects whose specialised bytes are wanted afterwards. */
  inspected: number[];
  source: string;
  /** What was typed for input(), line by line. False stands for the end of the input. */
  input: (string | false)[];
  /** A seed for moving objects to other addresses, or 0 to leave them. */
  scatter: number;
  /** If given, the clock starts at this time, and goes on only by being read. */
  clockStart?: number;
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

// Both runs must get the same hash seed and random numbers, or they could not be compared.
function fixRandomness(): void {
  let state = 1;
  crypto.getRandomValues = (array) => {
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
    post({ started: true });
  };
}

function asPythonModule(name: string, text: string): string {
  const module = `__import__("sys").modules.setdefault("${name}", type(__import__("sys"))("${name}"))`;
  return `exec(${JSON.stringify(text)}, vars(${module}))`;
}

self.onmessage = async ({ data }: MessageEvent<{ job: Job; interpreter: Interpreter }>) => {
  const { pyc, ...request } = data.job;
  const host = new Host(data.job);
  try {
    serve(data.interpreter.files);
    fixRandomness();
    const pyodide = await boot(data.interpreter);
    pyodide.runPython(asPythonModule("recorder", recorder));
    pyodide.runPython(runner);
    const ending = pyodide.globals.get("run")(pyc, JSON.stringify(request), host);
    host.flush();
    post({ ending, readClock: host.readClock });
  } catch (error) {
    host.flush();
    post({ crash: String((error as Error)?.message ?? error) });
  }
};
