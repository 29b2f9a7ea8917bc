// The Pyodide runtimes, as npm installed them.
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../", import.meta.url));
export const manifest = JSON.parse(readFileSync(`${root}package.json`, "utf8"));

/** Such as "3.12", oldest first. */
export const pythons = Object.keys(manifest.devDependencies)
  .filter((name) => name.startsWith("pyodide-"))
  .map((name) => name.slice("pyodide-".length));

export const folderOf = (python) => `${root}node_modules/pyodide-${python}/`;

const { fetch } = globalThis;

export async function boot(python, options = {}) {
  const loader = `${folderOf(python)}pyodide.mjs`;
  // Older loaders expect CommonJS's globals, and the oldest would fetch() its data file's path.
  globalThis.__dirname = folderOf(python);
  globalThis.require = createRequire(loader);
  globalThis.fetch = existsSync(`${folderOf(python)}pyodide.asm.data`) ? undefined : fetch;
  globalThis._createPyodideModule = undefined; // left behind by the previous version
  return (await import(loader)).loadPyodide({ indexURL: folderOf(python), ...options });
}
