// What the site's build and the single-file page's build share.
import { readFileSync } from "node:fs";
import { manifest, root } from "../scripts/pyodide.mjs";
import { OLDEST_BROWSERS } from "./baseline.mjs";

export const runtimes = JSON.parse(readFileSync(`${root}build/runtimes.json`, "utf8"));

export const common = {
  root: `${root}web`,
  base: "./",
  resolve: { alias: { "~core": `${root}build/wasm/wasm` } },
  define: { OPSPLIT_VERSION: JSON.stringify(manifest.version), RUNTIMES: JSON.stringify(runtimes) },
  build: {
    // Newer syntax, in scripts and in styles, is rewritten for these.
    target: Object.entries(OLDEST_BROWSERS).map(([name, version]) => name + version),
    chunkSizeWarningLimit: 1500,
    license: { fileName: "licenses-npm.txt" },
  },
};
