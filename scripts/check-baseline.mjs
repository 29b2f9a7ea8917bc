// Fails if the page uses a JavaScript API that one of the oldest supported browsers lacks.
//
// It type-checks the page against ECMAScript 2023 and a copy of TypeScript's DOM types from which
// all that is too new, by MDN's compatibility data, has been taken out. Syntax and CSS are the
// business of the build's target and of Biome's useBaseline.
import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import { OLDEST_BROWSERS } from "../web/baseline.mjs";
import { root } from "./pyodide.mjs";

const require = createRequire(import.meta.url);
const { api } = require("@mdn/browser-compat-data");

const ALLOWED = [
  // The page tests for these two before it uses them.
  "ClipboardItem",
  "Clipboard/write",
  // The one declaration serves Response too, where every browser has it.
  "Request/body",
];

// A declaration in lib.dom.d.ts follows a comment that ends with its address at MDN.
const DECLARATION = /\/docs\/Web\/API\/([\w/]+)\)\s+\*\/\n(.*\n)/g;

function isSupported({ support }, [browser, oldest]) {
  return [support[browser]].flat().some((entry) => {
    const isPlain = !(entry.flags || entry.prefix || entry.alternative_name);
    const added = Number.parseFloat(String(entry.version_added).replace("≤", ""));
    return isPlain && added <= oldest;
  });
}

/** `path` is such as "Blob" or "Blob/bytes". */
function isTooNew(path) {
  const compatibility = path.split("/").reduce((node, name) => node?.[name], api)?.__compat;
  if (!compatibility || ALLOWED.includes(path)) return false;
  return !Object.entries(OLDEST_BROWSERS).every((browser) => isSupported(compatibility, browser));
}

function domTypes() {
  const compiler = `@typescript/typescript-${process.platform}-${process.arch}/package.json`;
  return readFileSync(`${dirname(require.resolve(compiler))}/lib/lib.dom.d.ts`, "utf8");
}

function withoutTooNew(types) {
  const withoutMembers = types.replace(DECLARATION, (whole, path, line) =>
    line.endsWith(";\n") && isTooNew(path) ? whole.slice(0, -line.length) : whole,
  );
  // An interface stays as a type, but its constructor goes.
  return withoutMembers.replace(/^declare var (\w+): \{$/gm, (whole, name) =>
    isTooNew(name) ? `declare var ${name}_isTooNew: {` : whole,
  );
}

// These must be refused, or the check has stopped working.
const KNOWN_TO_BE_TOO_NEW = [
  "new Blob().bytes()",
  "AbortSignal.any([])",
  "document.body.showPopover()",
  "requestIdleCallback(() => {})",
  "new Highlight()",
  "Promise.withResolvers()",
  'Uint8Array.fromBase64("")',
];

const folder = `${root}build/baseline`;
const files = {
  // This is where libReplacement looks.
  "node_modules/@typescript/lib-dom/index.d.ts": withoutTooNew(domTypes()),
  "too-new.ts": KNOWN_TO_BE_TOO_NEW.map((use) => `// @ts-expect-error\n${use};\n`).join(""),
  "tsconfig.json": JSON.stringify({
    extends: `${root}tsconfig.json`,
    compilerOptions: { lib: ["es2023", "es2024.string", "dom"], libReplacement: true },
    include: [".", `${root}wasm`, `${root}web/src`],
  }),
};
mkdirSync(`${folder}/node_modules/@typescript/lib-dom`, { recursive: true });
for (const [name, text] of Object.entries(files)) writeFileSync(`${folder}/${name}`, text);

const { status } = spawnSync(`${root}node_modules/.bin/tsc`, ["-p", folder], { stdio: "inherit" });
if (status !== 0) {
  console.error("One of these browsers lacks what is used above:", OLDEST_BROWSERS);
  process.exitCode = 1;
}
