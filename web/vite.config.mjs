// Builds the site into build/site/.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { mergeConfig } from "vite";
import { root } from "../scripts/pyodide.mjs";
import { common, runtimes } from "./vite.common.mjs";
import { buildViewer } from "./vite.viewer.mjs";

const shortHash = (text) => createHash("sha256").update(text).digest("hex").slice(0, 12);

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
      id: shortHash(files.join() + page),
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
      .filter((name) => /starter-.*\.wasm$/.test(name))
      .map((name) => ({
        tag: "link",
        attrs: { rel: "preload", as: "fetch", crossorigin: true, href: `./${name}` },
        injectTo: "head",
      })),
};

// "Save as web page" fetches the viewer. As an asset, it is kept for offline use.
const viewer = await buildViewer();
const viewerFile = `assets/viewer-${shortHash(viewer)}.html`;
const includeViewer = {
  name: "include-viewer",
  buildStart() {
    this.emitFile({ type: "asset", fileName: viewerFile, source: viewer });
  },
};

export default mergeConfig(common, {
  publicDir: `${root}build/public`,
  define: { IS_VIEWER: false, VIEWER_FILE: JSON.stringify(viewerFile) },
  worker: { format: "es" },
  plugins: [includeViewer, preloadCore, offline],
  build: { outDir: `${root}build/site`, emptyOutDir: true, assetsInlineLimit: 0 },
});
