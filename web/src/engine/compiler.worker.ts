// One Pyodide, which only compiles.
import { expose } from "comlink";
import helper from "./compiler.py?raw";
import type { Loader, Pyodide, Runtime } from "./pyodide";
import { snapshotCache } from "./snapshots";

export interface Problem {
  message: string;
  /** Line, column, end line and end column, counting characters from 1. */
  where?: (number | null)[];
}

/** What the packages that the page installs need of Pyodide. */
interface Importer {
  FS: { mkdirTree(path: string): void; writeFile(path: string, text: string): void };
  pyimport(name: string): { answer(request: string): string; destroy(): void };
}

const PACKAGES = "/opsplit";

let pyodide: Pyodide & Importer;

// Pyodide only logs a failed download and then waits for ever, so its fetches are watched.
function watchFetches(
  { url, files }: Runtime,
  onProgress: (share: number) => void,
): Promise<never> {
  const total = Object.entries(files).reduce(
    (sum, [name, size]) => sum + (/\.(m?js|data)$/.test(name) ? 0 : size),
    0,
  );
  const realFetch = self.fetch;
  let loaded = 0;
  const count = (part: Uint8Array): void => {
    loaded += part.length;
    onProgress(Math.min(1, loaded / total));
  };
  return new Promise((_, reject) => {
    self.fetch = async (input, options) => {
      const fail = (): void =>
        reject(new Error(`${String(input).replace(url, "")} could not be downloaded`));
      const response = await realFetch(input, options).catch(() => Response.error());
      if (response.ok)
        response
          .clone()
          .body?.pipeTo(new WritableStream({ write: count }))
          .catch(fail);
      else fail();
      return response;
    };
  });
}

async function boot(runtime: Runtime): Promise<void> {
  const { url } = runtime;
  const loader: Promise<Loader> = import(/* @vite-ignore */ `${url}pyodide.mjs`);
  loader.catch(() => {}); // it is awaited below, where its failure is reported
  const cache = await snapshotCache(runtime);
  const snapshot = (await cache?.match(url))
    ?.arrayBuffer()
    .then((buffer) => new Uint8Array(buffer));
  const options = snapshot ? { _loadSnapshot: snapshot } : { _makeSnapshot: Boolean(cache) };
  const loaded = await (await loader).loadPyodide({ indexURL: url, ...options });
  pyodide = loaded as Pyodide & Importer;
  pyodide.runPython(helper);
  if (cache && !snapshot) {
    const made = pyodide.makeMemorySnapshot();
    setTimeout(() => cache.put(url, new Response(made)).catch(() => {}));
  }
}

const compiler = {
  async start(runtime: Runtime, onProgress: (share: number) => void): Promise<void> {
    await Promise.race([watchFetches(runtime, onProgress), boot(runtime)]);
  },

  compile(source: string): Uint8Array<ArrayBuffer> | Problem {
    const result = pyodide.globals.get("compile_source")(source);
    if (typeof result === "string") return JSON.parse(result);
    const pyc = result.toJs() as Uint8Array<ArrayBuffer>;
    result.destroy();
    return pyc;
  },

  /** Installs a package of Python files, by their paths. */
  install(files: Record<string, string>): void {
    for (const [path, text] of Object.entries(files)) {
      pyodide.FS.mkdirTree(`${PACKAGES}/${path.slice(0, path.lastIndexOf("/"))}`);
      pyodide.FS.writeFile(`${PACKAGES}/${path}`, text);
    }
    pyodide.runPython(`import sys; sys.path.append("${PACKAGES}")`);
  },

  /** Calls the function `answer` of an installed package. Both sides are JSON. */
  ask(name: string, request: string): string {
    const installed = pyodide.pyimport(name);
    try {
      return installed.answer(request);
    } finally {
      installed.destroy();
    }
  },

  decode(bytes: Uint8Array): { source: string } | Problem {
    return JSON.parse(pyodide.globals.get("decode_file")(bytes) as string);
  },
};

export type CompilerApi = typeof compiler;
expose(compiler);
