import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { defineConfig } from "vite";
import { manifest, root } from "../scripts/pyodide.mjs";

const runtimes = JSON.parse(readFileSync(`${root}build/runtimes.json`, "utf8"));

// The service worker holds the list of one release's files, so it changes with any of them.
const offline = {
  name: "offline",
  enforce: "post",
  generateBundle(_, bundle) {
    const files = Object.keys(bundle)
      .filter((name) => name.startsWith("assets/"))
      .sort();
    const page = bundle["index.html"].source;
    const release = {
      id: createHash("sha256")
        .update(files.join() + page)
        .digest("hex")
        .slice(0, 12),
      pageHash: `sha256-${createHash("sha256").update(page).digest("base64")}`,
      files,
      runtimes: Object.values(runtimes).map(({ folder }) => folder),
    };
    const script = readFileSync(`${root}web/service-worker.js`, "utf8");
    this.emitFile({
      type: "asset",
      fileName: "service-worker.js",
      source: `self.release = ${JSON.stringify(release)};\n${script}`,
    });
  },
};

// Otherwise the core would be asked for only once the page's script had started its worker.
const preloadCore = {
  name: "preload-core",
  transformIndexHtml: (_, { bundle }) =>
    Object.keys(bundle)
      .filter((name) => name.endsWith(".wasm"))
      .map((name) => ({
        tag: "link",
        attrs: { rel: "preload", as: "fetch", crossorigin: true, href: `./${name}` },
        injectTo: "head",
      })),
};

export default defineConfig({
  root: `${root}web`,
  base: "./",
  publicDir: `${root}build/public`,
  resolve: { alias: { "~core": `${root}build/wasm/wasm` } },
  define: { OPSPLIT_VERSION: JSON.stringify(manifest.version), RUNTIMES: JSON.stringify(runtimes) },
  worker: { format: "es" },
  plugins: [preloadCore, offline],
  build: {
    outDir: `${root}build/site`,
    emptyOutDir: true,
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 700,
    license: { fileName: "licenses-npm.txt" },
  },
});
