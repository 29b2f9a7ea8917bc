// Builds the viewer: the page as one HTML file that holds its script, its styles and the core, and
// fetches nothing. "Save as web page" and the Python package each put a view into a copy of it.
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { build, mergeConfig } from "vite";
import { root } from "../scripts/pyodide.mjs";
import { common } from "./vite.common.mjs";

const read = (path, encoding = "utf8") => readFileSync(root + path, encoding);

const inlineCore = {
  name: "inline-core",
  enforce: "pre",
  // Compressed, the core is a third of the size.
  load(id) {
    if (!id.endsWith(".wasm?url")) return null;
    if (id.endsWith("starter.wasm?url")) return 'export default "";'; // it has the whole at once
    const packed = gzipSync(readFileSync(id.replace("?url", "")), { level: 9 }).toString("base64");
    return `
      const packed = await fetch("data:application/gzip;base64,${packed}");
      const unpacked = new Response(packed.body.pipeThrough(new DecompressionStream("gzip")));
      export default URL.createObjectURL(await unpacked.blob());`;
  },
};

/** The notices that the code in the file comes with. It holds no Pyodide. */
function licenses(npm) {
  const [withoutPyodide] = read("build/public/licenses.txt").split("== Pyodide");
  return `${withoutPyodide}\n${npm}`.replaceAll("<", "&lt;");
}

function pageOf({ script, style, npmLicenses }) {
  // In the script these occur only within strings, where the escape means the same.
  const inlineScript = script.replace(/<(?=\/script|!--)/gi, "\\x3C");
  const policy = [
    "default-src 'none'",
    `script-src 'sha256-${createHash("sha256").update(inlineScript).digest("base64")}' 'wasm-unsafe-eval'`,
    "connect-src blob: data:",
    "style-src 'unsafe-inline'",
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
  ];
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>opsplit: Python bytecode explorer</title>
<link rel="icon" href="data:image/svg+xml;base64,${read("web/icon.svg", "base64")}">
<script type="application/json" id="saved-view"></script>
<template id="licenses">${licenses(npmLicenses)}</template>
<style>${style}</style>
<script type="module">${inlineScript}</script>
</head>
<body><noscript>opsplit runs in your browser, and needs JavaScript.</noscript></body>
</html>
`;
}

/** Writes build/viewer/viewer.html, and gives its text. */
export async function buildViewer() {
  const { output } = await build(
    mergeConfig(common, {
      configFile: false,
      logLevel: "warn",
      publicDir: false,
      define: { IS_VIEWER: true, VIEWER_FILE: '""' },
      plugins: [inlineCore],
      build: {
        write: false,
        cssCodeSplit: false,
        modulePreload: false,
        rolldownOptions: { input: `${root}web/src/main.tsx`, output: { codeSplitting: false } },
      },
    }),
  );
  const page = pageOf({
    script: output.find(({ isEntry }) => isEntry).code,
    style: output.find(({ fileName }) => fileName.endsWith(".css")).source,
    npmLicenses: output.find(({ fileName }) => fileName === common.build.license.fileName).source,
  });
  mkdirSync(`${root}build/viewer`, { recursive: true });
  writeFileSync(`${root}build/viewer/viewer.html`, page);
  return page;
}
