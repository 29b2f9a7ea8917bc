// What the site's build and the single-file page's build share.
import { readFileSync } from "node:fs";
import { manifest, root } from "../scripts/pyodide.mjs";

export const runtimes = JSON.parse(readFileSync(`${root}build/runtimes.json`, "utf8"));

// The oldest browsers that the page supports. Newer syntax is rewritten for them.
const OLDEST_BROWSERS = ["chrome120", "firefox121", "safari17.2"];

export const common = {
  root: `${root}web`,
  base: "./",
  resolve: { alias: { "~core": `${root}build/wasm/wasm` } },
  define: { OPSPLIT_VERSION: JSON.stringify(manifest.version), RUNTIMES: JSON.stringify(runtimes) },
  build: {
    target: OLDEST_BROWSERS,
    chunkSizeWarningLimit: 1500,
    license: { fileName: "licenses-npm.txt" },
  },
};
