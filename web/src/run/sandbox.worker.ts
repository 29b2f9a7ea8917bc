// Runs a stranger's code. It is started from a data: URL, so it has no origin and no storage, and
// the page's policy keeps it from other sites. The page hands it every file that Pyodide needs.
import type { Loader, Pyodide } from "../engine/pyodide";
import runner from "./runner.py?raw";

export interface Interpreter {
  files: Record<string, ArrayBuffer>;
  /** A copy, made before the compiler saw any source. */
  snapshot?: Uint8Array;
}

export interface Job {
  pyc: Uint8Array;
  call: string;
  /** The code objects whose steps are to be recorded. */
  record: number[];
  source: string;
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

/** The first writes go at once, so that a run which is stopped has shown them. */
function batched(): { write: (text: string) => void; flush: () => void } {
  let pending = "";
  let sent = 0;
  let lastTime = 0;
  const flush = (): void => {
    if (pending) post({ output: pending });
    pending = "";
    sent++;
    lastTime = performance.now();
  };
  const write = (text: string): void => {
    pending += text;
    if (sent < 500 || pending.length > 20_000 || performance.now() - lastTime > 50) flush();
  };
  return { write, flush };
}

self.onmessage = async ({ data }: MessageEvent<{ job: Job; interpreter: Interpreter }>) => {
  const { job, interpreter } = data;
  const { write, flush } = batched();
  try {
    serve(interpreter.files);
    fixRandomness();
    const pyodide = await boot(interpreter);
    pyodide.runPython(runner);
    post({ started: true });
    const ending = pyodide.globals.get("run")(
      job.pyc,
      JSON.stringify([job.call, job.record, job.source]),
      write,
    );
    flush();
    post({ ending });
  } catch (error) {
    flush();
    post({ crash: String((error as Error)?.message ?? error) });
  }
};
