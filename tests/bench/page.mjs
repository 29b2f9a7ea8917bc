// The page's speed and memory in Chromium, beside a bare boot of Pyodide.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { chromium } from "@playwright/test";
import { pythons, root } from "../../scripts/pyodide.mjs";
import { chromiumOptions } from "../browser/chromium.mjs";
import { hashOf, startHost } from "../browser/host.mjs";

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
      `${one.textContent}\n`.includes(text),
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
  row("First visit, until the example is shown", beside(median(times), bare), "0.10 ×");
  const carried = {
    source: "def f(x): graph_break()",
    compiled: { 3.13: runtimes["3.13"].example },
  };
  const linked = await repeat(ROUNDS, () => inNewProfile((page) => visit(page, carried)));
  row("First visit, with a link that carries code", beside(median(linked), bare), "0.15 ×");
  row(
    "Downloaded until the example is shown, gzipped",
    `${(sizes.reduce((a, b) => a + b) / 1000).toFixed(0).padStart(8)} kB`,
    "450 kB",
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

async function openForTyping(page, lines, python, show) {
  await visit(page, { source: sourceOf(lines), python, call: "f(1)", show, unfolded: true });
  await page.getByRole("progressbar").last().waitFor({ state: "detached", timeout: 120_000 });
  await page.getByRole("textbox", { name: "Source" }).press("ControlOrMeta+End");
  await page.waitForTimeout(3000);
}

/** Types a letter, or takes it away again, and gives the time until the panes show that. */
async function editOnce(page, round, show) {
  const name = round % 2 ? "v" : "vx";

  const text = show === "python" ? `return ${name}\n` : `(${name})`;
  await page.evaluate((wanted) => void Object.assign(self, { done: self.painted(wanted) }), text);
  await page.keyboard.press(round % 2 ? "Backspace" : "x");
  return page.evaluate(async () => (await self.done) - self.pressed);
}

async function editing(page, show) {
  await openForTyping(page, 200, ["3.13"], show);
  const times = await repeat(60, (round) =>
    page.waitForTimeout(100).then(() => editOnce(page, round, show)),
  );
  row(
    `An edit in 200 lines, as ${show}`,
    `${median(times).toFixed(0).padStart(8)} ms at the median`,
    "25 ms",
  );
}

/** The page's own work for an event: until its scripts and its layout are done. */
function workOf(page, selector, type, options = {}) {
  return page.evaluate(
    async ([where, kind, settings]) => {
      const times = [];
      for (let round = 0; round < 41; round++) {
        await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
        const targets = document.querySelectorAll(where);
        const start = performance.now();
        targets[round % Math.min(9, targets.length)].dispatchEvent(
          new PointerEvent(kind, { bubbles: true, ...settings }),
        );
        await new Promise((resolve) => setTimeout(resolve));
        document.body.getBoundingClientRect();
        times.push(performance.now() - start);
      }
      return times;
    },
    [selector, type, options],
  );
}

async function longFunction(page) {
  const source = `def f(x):\n    graph_break()\n${"    x = abs(x)\n".repeat(1250)}    return x\n`;
  const show = (work, times) =>
    row(
      `${work}, in 5,000 instructions`,
      `${median(times).toFixed(0).padStart(8)} ms at the median`,
      "16 ms",
    );
  await visit(page, { source, call: "f(1)", unfolded: true });
  await page.waitForTimeout(3000);
  show("Hovering", await workOf(page, "[aria-label=Original] td.op", "pointermove"));
  show("Choosing a row", await workOf(page, "[aria-label=Original] td.op", "click"));
  await page.getByRole("button", { name: "Step through" }).click();
  await page.getByRole("region", { name: "Stack" }).waitFor({ timeout: 120_000 });
  show("One step", await workOf(page, ".step-controls button[title=N]", "click"));
}

/** A turn of the loop is six steps. A recording of one turn shows what the boot costs. */
async function recording(page) {
  const timeOf = async (turns) => {
    const source = `def f():\n    graph_break()\n    for n in range(${turns}): x = -n\n`;
    await visit(page, { source, call: "f()" });
    await page.waitForTimeout(3000);
    const start = performance.now();
    await page.getByRole("button", { name: "Step through" }).click();
    await page.locator(".step-controls").waitFor({ timeout: 120_000 });
    return performance.now() - start;
  };
  const short = median(await repeat(ROUNDS, () => timeOf(1)));
  const long = median(await repeat(ROUNDS, () => timeOf(3400)));
  row(
    "Recording 20,000 steps, past the boot",
    `${(long - short).toFixed(0).padStart(8)} ms, and ${long.toFixed(0)} ms with it`,
    "1000 ms",
  );
}

/** In the page: the time from a press of that button until the output, or else the stack, shows. */
function timePress([name, awaited]) {
  const button = [...document.querySelectorAll("button")].find((one) => one.textContent === name);
  const shows = () => document.querySelector(awaited)?.textContent.includes("first");
  const start = performance.now();
  button.click();
  return new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      if (!shows()) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
    });
    observer.observe(document, { subtree: true, childList: true, characterData: true });
  });
}

/** Each press comes after a pause, in which the spare sandboxes start. */
async function secondRun(python) {
  const source = "def f(first):\n    print('first')\n    graph_break()\n";
  const boots = await inNewProfile((page) => repeat(ROUNDS + 1, () => bareBoot(page, python)));
  const bare = median(boots.slice(1));
  await inNewProfile(async (page) => {
    const press = async (name, awaited) => {
      const time = await page.evaluate(timePress, [name, awaited]);
      await page
        .getByRole("button", { name: "Stop", disabled: true })
        .waitFor({ timeout: 120_000 });
      await page.getByRole("button", { name: "Clear the results" }).click();
      await page.waitForTimeout(3 * bare);
      return time;
    };
    await visit(page, { source, python: [python], call: "f(1)" });
    await press("Run", ".output");
    for (const [work, name, awaited] of [
      ["Run again, to the first output", "Run", ".output"],
      ["Step through again, to the stack", "Step through", ".stack-pane"],
    ]) {
      const times = await repeat(2 * ROUNDS - 1, () => press(name, awaited));
      row(`${work}, ${python}`, beside(median(times), bare), "0.10 ×");
    }
  });
}

async function largeLog(page) {
  const frames = readFileSync(`${root}tests/fixtures/breaks/item_twice_on_a_line-2.14.log`, "utf8");
  const filler =
    "V1226 20:58:47.463000 11497 torch/_dynamo/symbolic_convert.py:1728] [0/0] [__trace_bytecode] TRACE CALL 0 []\n";
  await visit(page);
  for (const copies of [31, 125]) {
    const renumbered = (nth) =>
      (frames + filler.repeat(700)).replace(/\[(\d)\/0/g, (_, id) => `[${4 * nth + Number(id)}/0`);
    const buffer = Buffer.from(
      Array.from({ length: copies }, (_, nth) => renumbered(nth)).join(""),
    );
    await page.evaluate(
      ([big, small]) =>
        void Object.assign(self, {
          log: new File([big], "big.log"),
          small: new File([small], "small.log"),
        }),
      [buffer.toString(), frames],
    );
    const open = async (count) => {
      const shows = (words) =>
        document.querySelector(".run-summary h2")?.textContent.startsWith(words);
      const drop = (file) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(file);
        document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
      };
      drop(self.small);
      while (!shows("3 breaks")) await new Promise(requestAnimationFrame);
      await new Promise((wake) => setTimeout(wake, 1000));
      const start = performance.now();
      drop(self.log);
      // It is open once the frame of its most costly break is shown.
      const showsFrame = () =>
        document.querySelector(".run-frame h2").textContent.includes("resumed");
      while (!shows(`${count} breaks`) || !showsFrame()) await new Promise(requestAnimationFrame);
      return performance.now() - start;
    };
    const time = median(await repeat(ROUNDS, () => page.evaluate(open, 3 * copies)));
    row(
      `A log of ${(buffer.length / 1e6).toFixed(0)} MB and ${4 * copies} frames`,
      `${time.toFixed(0).padStart(8)} ms`,
      "1000 ms for 20 MB",
    );
  }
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
  edit: () =>
    repeat(2, (nth) => inNewProfile((page) => editing(page, nth ? "python" : "instructions"))),
  long: () => inNewProfile(longFunction),
  record: () => inNewProfile(recording),
  run: () => repeat(2, (nth) => secondRun(nth ? "3.10" : "3.13")),
  log: () => inNewProfile(largeLog),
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
