// The page's speed and memory in Chromium, beside a bare boot of Pyodide.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { chromium } from "@playwright/test";
import { pythons, root } from "../../scripts/pyodide.mjs";
import { chromiumOptions, hashOf, startHost } from "../browser/host.mjs";

const ROUNDS = 3;
const runtimes = JSON.parse(readFileSync(`${root}build/runtimes.json`, "utf8"));
const host = await startHost();
const browser = await chromium.launch(chromiumOptions);

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const row = (work, figure, target) =>
  console.log(
    `${work.padEnd(44)}${figure.padEnd(52)}${target ? `target: ${target}` : ""}`.trimEnd(),
  );
const beside = (ours, bare) =>
  `${ours.toFixed(0).padStart(8)} ms, ${(ours / bare).toFixed(2)} × a bare boot of ${bare.toFixed(0)} ms`;

async function repeat(count, work) {
  const results = [];
  for (let round = 0; round < count; round++) results.push(await work(round));
  return results;
}

// Runs in the page. `painted` gives the time of the first frame in which every column shows a text.
function addProbes() {
  const shows = (text, count) =>
    [...document.querySelectorAll("[aria-label=Rewritten]")].filter((one) =>
      one.textContent.includes(text),
    ).length >= count;
  self.painted = (text, count = 1) =>
    new Promise((resolve) => {
      const observer = new MutationObserver(() => {
        if (!shows(text, count)) return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
      });
      observer.observe(document, { subtree: true, childList: true, characterData: true });
    });
  self.shown = self.painted("torch_dynamo_resume");
  addEventListener("keydown", ({ timeStamp }) => {
    self.pressed = timeStamp;
    self.echoed = new Promise((resolve) =>
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - timeStamp))),
    );
  });
}

async function inNewProfile(work) {
  const context = await browser.newContext({ viewport: { width: 1440, height: 900 } });
  await context.addInitScript(addProbes);
  const result = await work(await context.newPage());
  await context.close();
  return result;
}

async function visit(page, state) {
  await page.goto("about:blank");
  await page.goto(host.url + (state ? hashOf(state) : ""), { waitUntil: "commit" });
  return page.evaluate(() => self.shown);
}

async function bareBoot(page, python) {
  host.overrides.set(
    "/bare.js",
    `import { loadPyodide } from "./${runtimes[python].folder}pyodide.mjs";
    postMessage((await loadPyodide({ indexURL: new URL("${runtimes[python].folder}", location).href })).runPython("1"));`,
  );
  host.overrides.set(
    "/bare",
    `<script>self.booted = new Promise((resolve) => {
    new Worker("bare.js", { type: "module" }).onmessage = () => resolve(performance.now()); })</script>`,
  );
  await page.goto(`${host.url}bare`);
  return page.evaluate(() => self.booted);
}

async function firstVisit() {
  const bare = median(await repeat(ROUNDS, () => inNewProfile((page) => bareBoot(page, "3.13"))));
  let paths;
  const times = await repeat(2 * ROUNDS + 1, () =>
    inNewProfile(async (page) => {
      host.requests.length = 0;
      const time = await visit(page);
      paths = new Set(host.requests);
      return time;
    }),
  );
  const sizes = [...paths].map(
    (path) =>
      gzipSync(readFileSync(`${root}build/site${path === "/" ? "/index.html" : path}`)).length,
  );
  row("First visit, until the example is shown", beside(median(times), bare), "0.20 ×");
  row(
    "  downloaded by then, gzipped",
    `${(sizes.reduce((a, b) => a + b) / 1000).toFixed(0).padStart(8)} kB`,
    "400 kB",
  );
}

async function returnVisit(python) {
  const state = { source: "def f(x):\n    graph_break()\n    return -x\n", python: [python] };
  const bare = await inNewProfile((page) => repeat(ROUNDS + 1, () => bareBoot(page, python)));
  const ours = await inNewProfile(async (page) => {
    await visit(page, state);
    await page.waitForTimeout(3000); // the caches fill after the first visit is shown
    return repeat(ROUNDS, () => visit(page, state));
  });
  row(
    `Return visit with a link, ${python}`,
    beside(median(ours), median(bare.slice(1))),
    runtimes[python].snapshots ? "0.33 ×" : "1.20 ×",
  );
}

function sourceOf(lines) {
  const helper = (nth) =>
    `def g${nth}(items):\n    total = 0\n${"    total += sum(x * 2 for x in items if x)\n".repeat(6)}    return total\n\n`;
  const helpers = Array.from({ length: lines / 10 - 1 }, (_, nth) => helper(nth));
  return `${helpers.join("")}def f(x):\n${"    x = g0([x, 1])\n".repeat(6)}    graph_break()\n    print(x)\n    return v`;
}

async function openForTyping(page, lines, python) {
  await visit(page, { source: sourceOf(lines), python, call: "f(1)" });
  await page.getByRole("progressbar").last().waitFor({ state: "detached", timeout: 120_000 });
  await page.getByRole("textbox", { name: "Source" }).press("ControlOrMeta+End");
  await page.waitForTimeout(3000);
}

/** Types a letter, or takes it away again, and gives the time until the panes show that. */
async function editOnce(page, round) {
  await page.evaluate(
    (text) => void Object.assign(self, { done: self.painted(text) }),
    round % 2 ? "(v)" : "(vx)",
  );
  await page.keyboard.press(round % 2 ? "Backspace" : "x");
  return page.evaluate(async () => (await self.done) - self.pressed);
}

async function editing(page) {
  await openForTyping(page, 200, ["3.13"]);
  const times = await repeat(60, (round) =>
    page.waitForTimeout(100).then(() => editOnce(page, round)),
  );
  row(
    "An edit in 200 lines, until it is painted",
    `${median(times).toFixed(0).padStart(8)} ms at the median`,
    "50 ms",
  );
}

async function typing(page, lines, python) {
  await openForTyping(page, lines, python);
  const times = await repeat(60, async (round) => {
    await page.waitForTimeout(60 + ((round * 137) % 300)); // some keys fall in mid-update
    await page.keyboard.press("x");
    return page.evaluate(() => self.echoed);
  });
  row(
    `A key's echo: ${lines} lines, ${python.length} of the versions`,
    `${median(times).toFixed(0).padStart(8)} ms at the median, ${Math.max(...times).toFixed(0)} at most`,
  );
}

async function residentMegabytes(page) {
  await page.requestGC();
  await page.waitForTimeout(2000);
  const { processInfo } = await (await browser.newBrowserCDPSession()).send(
    "SystemInfo.getProcessInfo",
  );
  const ids = processInfo.filter(({ type }) => type === "renderer").map(({ id }) => id);
  const sizes = execFileSync("ps", ["-o", "rss=", "-p", ids.join()], { encoding: "utf8" })
    .trim()
    .split(/\s+/);
  return Math.round(sizes.reduce((sum, size) => sum + Number(size), 0) / 1024);
}

async function memory(page) {
  const run = async () => {
    await page.getByRole("button", { name: "Run", exact: true }).click();
    await page.getByRole("button", { name: "Stop", disabled: true }).waitFor();
  };
  const afterEachFifth = async (count, work) =>
    (await repeat(5, () => repeat(count / 5, work).then(() => residentMegabytes(page)))).join(", ");
  await openForTyping(page, 200, ["3.13"]);
  row(
    "Memory after each 200 of 1,000 edits",
    `     ${await afterEachFifth(1000, (round) => editOnce(page, round))} MB`,
    "levels off",
  );
  row("Memory after each 10 of 50 runs", `     ${await afterEachFifth(50, run)} MB`, "levels off");
}

const PARTS = {
  first: firstVisit,
  return: () => repeat(pythons.length, (nth) => returnVisit(pythons[nth])),
  edit: () => inNewProfile(editing),
  typing: async () => {
    await inNewProfile((page) => typing(page, 200, pythons));
    await inNewProfile((page) => typing(page, 5000, ["3.13"]));
  },
  memory: () => inNewProfile(memory),
};

console.log(`Chromium ${browser.version()}`);
for (const part of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS))
  await PARTS[part]();
await browser.close();
host.stop();
