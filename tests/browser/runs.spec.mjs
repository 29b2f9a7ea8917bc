// The layout for a run of torch.compile: a log, a trace or a capture.
import { writeFileSync } from "node:fs";
import AxeBuilder from "@axe-core/playwright";
import { expect, hashOf, read, stateOf, test } from "./explorer.mjs";

const fixture = (name) => read(`tests/fixtures/breaks/${name}`, "utf8");
const items = fixture("item_twice_on_a_line-2.14.log");
const trace = fixture("break_in_helper-2.14.trace");
const { capture } = stateOf(read("tests/fixtures/v1.1/capture.url", "utf8").trim());

const ITEMS = `import torch
def f(x, y):
    n = int(x.sum().item())
    z = y * n
    m = max(z.max().item(), y.min().item())
    return torch.clamp(z, min=0.0, max=m) + x
`;
const HELPER = `import torch
def inner(t):
    t = t + 1
    print("inner")
    return t * 2
def helper(t, w):
    u = inner(t.cos())
    return u + w
def f(x, y):
    a = x.sin()
    b = a + helper(a, y)
    return b * x
`;

function partsOf(page) {
  const overview = page.getByRole("region", { name: "Overview" });
  return {
    overview,
    entry: (name) => overview.getByRole("button", { name }),
    why: page.getByRole("region", { name: "Why" }),
    trail: page.getByRole("navigation", { name: "Frames around this one" }),
    frame: page.getByRole("heading", { name: /\[\d+\/\d+\]$/, level: 2 }),
    shownLine: page.locator(".cm-line.shown"),
  };
}

async function openRun({ page, host }, state) {
  await page.goto(host.url + hashOf(state));
  await partsOf(page).overview.waitFor();
  return partsOf(page);
}

test("a log opens on its most costly place, and leads from its break to the resume frame", async ({
  app,
  page,
}) => {
  const { entry, why, trail, frame, shownLine } = await openRun(app, { log: items });
  await expect(page.getByRole("heading", { name: /^3 breaks at 2 places/ })).toBeVisible();
  await expect(entry(/Change this first.*\.py:5/)).toHaveAttribute("aria-current", "true");
  await expect(why).toContainText(/Tensor\.item\(\).*Hint.*capture_scalar_outputs/);
  await expect(shownLine).toHaveText("m = max(z.max().item(), y.min().item())");
  await expect(frame).toHaveText("f, resumed [1/0]");
  await expect(app.region("Original").locator("tr.has-break")).toBeInViewport();
  await expect(app.button("Run")).toBeHidden();
  await expect(app.region("Line table")).toBeHidden();
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);

  await expect(trail).toContainText("Breaks at CALL on line 5");
  await trail.getByRole("button", { name: "f, resumed [2/0]" }).click();
  await expect(frame).toHaveText("f, resumed [2/0]");
  await app.button("By frame").click();
  await expect(entry(/\[2\/0\] compiled/)).toHaveAttribute("aria-current", "true");
  await app.button("Graph").click();
  const graph = page.getByRole("region", { name: "Graph" });
  await expect(graph).toContainText("def forward");
  expect((await graph.boundingBox()).width).toBeGreaterThan(800);

  await page.reload();
  await expect(frame).toHaveText("f, resumed [2/0]");
  await expect(graph).toBeVisible();
});

test("a dropped source is marked, and a click goes from a line to its break", async ({
  app,
  page,
}) => {
  const { entry, frame } = await openRun(app, { log: items });
  await app.drop("item_twice_on_a_line.py", ITEMS);
  await expect(app.source).toContainText("z = y * n");
  await expect(app.alert).toHaveCount(0);
  await app.source.getByRole("button", { name: /×1 Unsupported Tensor\.item/ }).click();
  await expect(entry(/\.py:3/)).toHaveAttribute("aria-current", "true");
  await expect(frame).toHaveText("f [0/0]");
  await app.rows("Original", "(sum").hover();
  await expect(app.source.locator(".lit").first()).toContainText("n = int");

  await app.button("Log").click();
  await expect(app.source).toContainText("ORIGINAL BYTECODE");
  await app.button("Source").click();
  await expect(app.source).toContainText("z = y * n");

  await app.drop("item_twice_on_a_line.py", `# edited\n${ITEMS}`);
  await expect(app.alert).toContainText("not as it was in the run");
  await app.paste("def g(x): return -x");
  await expect(app.region("Original", "3.13")).toContainText("UNARY_NEGATIVE");
  await page.goBack();
  await expect(frame).toBeVisible();
});

test("in a trace, any frame can be chosen, and the calls lead down to the break", async ({
  app,
  page,
}) => {
  const { entry, why, frame, shownLine } = await openRun(app, { log: trace });
  await expect(frame).toHaveText("inner [2/0]");
  await expect(page.getByText(/Python 3\.\d+|best fit/)).toHaveCount(0);
  await app.drop("break_in_helper.py", HELPER);
  await why.getByRole("button", { name: /break_in_helper\.py:11/ }).click();
  await expect(frame).toHaveText("f [0/0]");
  await expect(shownLine).toHaveText("    b = a + helper(a, y)");
  await app.source.getByText("u = inner").click();
  await expect(frame).toHaveText("helper [1/0]");
  await app.source
    .getByRole("button", { name: /leads to the break/ })
    .last()
    .click();
  await expect(shownLine).toHaveText('    print("inner")');

  await app.button("By frame").click();
  await entry(/helper, resumed \[4\/0\] compiled/).click();
  await expect(page.getByRole("region", { name: "Graph" })).toContainText("def forward");
});

test("two files of one name each stand beside their own frames", async ({ app, page }) => {
  const log = [
    items.replaceAll("item_twice_on_a_line.py", "/vision/model.py"),
    trace.replaceAll("break_in_helper.py", "/text/model.py"),
  ].map((text, nth) => `\f${nth}.log\n${text}`);
  const { entry } = await openRun(app, { log: log.join("\n") });
  await app.drop("model.py", HELPER);
  await entry(/text\/model\.py:4/).click();
  await expect(app.source).toContainText("return u + w");
  await app.drop("model.py", ITEMS);
  await entry(/vision\/model\.py:3/).click();
  await expect(app.source).toContainText("z = y * n");
  await expect(page.getByRole("combobox", { name: "File" })).toHaveValue("/vision/model.py");
  await entry(/text\/model\.py:4/).click();
  await expect(app.source).toContainText("return u + w");
  await expect(app.alert).toHaveCount(0);
});

test("a frame's fate and its rank show without unfolding", async ({ app }) => {
  const onRank = (rank, text) => text.replace(/^(?=.)/gm, `[rank${rank}]:`);
  const log = onRank(0, items) + onRank(1, fixture("break_in_loop-2.14.log"));
  const { overview, entry, trail } = await openRun(app, { log });
  await expect(entry(/^skipped f break_in_loop\.py:6/)).toBeInViewport();
  await expect(entry(/Change this first/)).toContainText(/f runs as plain Python.*only rank 1/);
  await expect(trail).toContainText("Breaks on line 6and runs as plain Python");
  await expect(app.region("Original").locator("tr.lit", { hasText: "(print" })).toBeInViewport();
  await app.button("By frame").click();
  await expect(overview).toContainText(/rank 0 4 frames.*rank 1 1 frame, 1 not compiled/);
});

test("a second run shows the places that were added and those that are gone", async ({
  app,
  page,
}) => {
  const { frame } = await openRun(app, { log: items, file: "before.log" });
  const [chooser] = await Promise.all([
    page.waitForEvent("filechooser"),
    app.button("Compare with…").click(),
  ]);
  await chooser.setFiles({ name: "after.log", mimeType: "text/plain", buffer: Buffer.from(trace) });
  const changes = page.getByRole("region", { name: "Changes" });
  await expect(changes).toContainText(/1 place added, 2 gone.*Added.*helper\.py:4.*Gone.*line\.py/);
  await changes.getByRole("button", { name: /helper\.py:4/ }).click();
  await expect(app.button("After: after.log")).toHaveAttribute("aria-pressed", "true");
  await expect(frame).toHaveText("inner [2/0]");
  await app.button("Swap").click();
  await expect(changes).toContainText("2 places added, 1 gone");
  await app.button("Stop comparing").click();
  await expect(changes).toBeHidden();
  await expect(page.getByRole("heading", { name: /^3 breaks at 1 place/ })).toBeVisible();
});

test("a pasted log shows its frames, and its version can be changed", async ({ app, page }) => {
  await app.open();
  await app.paste(read("tests/fixtures/logs/torch-2.10.0-python-3.14.log", "utf8"));
  await expect(app.region("Rewritten", "3.14")).toContainText("calls the compiled graph");
  await expect(app.rows("Original", "RESUME").locator(".depth")).toHaveText("[0]");
  const { trail } = partsOf(page);
  await trail.getByRole("button", { name: /^f, resumed/ }).click();
  await expect(trail).toContainText(/^Resumesf/);
  await expect(app.alert.first()).toContainText("its handler keeps 3 slots");
  await page.getByRole("combobox", { name: "Read the log as" }).selectOption("3.11");
  await expect(app.alert.first()).toContainText(/line \d+: .*3\.11/);
});

test("a capture works in a saved page, on a phone and in the dark", async ({ app, page }) => {
  await openRun(app, { capture });
  const saved = test.info().outputPath("run.html");
  writeFileSync(saved, await app.download(/web page/));
  await page.setViewportSize({ width: 390, height: 800 });
  await page.emulateMedia({ colorScheme: "dark" });
  await page.goto(`file://${saved}`);
  await expect(partsOf(page).shownLine).toContainText('print("half way")');
  await app.button("Tables").click();
  await expect(app.region("Line table").getByRole("checkbox", { name: "Bytes" })).toBeVisible();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
});

test("each resume frame says which branch it is for", async ({ app }) => {
  const { trail, frame } = await openRun(app, {
    log: read("tests/fixtures/runs/branches-2.10.log", "utf8"),
  });
  await expect(trail).toContainText(/Breaks at POP_JUMP_IF_FALSE.*if true:.*\[1\/0\].*if false:/);
  await trail.getByRole("button", { name: /resumed \[2\/0\]/ }).click();
  await expect(frame).toHaveText(/resumed \[2\/0\]/);
  await expect(trail).toContainText(/^Resumes.*\[0\/0\]if false/);
});

test("a run that was not compiled opens on why", async ({ app, page }) => {
  const run = (name) => ({ log: read(`tests/fixtures/runs/${name}-2.14.log`, "utf8") });
  const { entry, why } = await openRun(app, run("recompile_limit"));
  await expect(entry(/^limit f/)).toHaveAttribute("aria-current", "true");
  await expect(page.getByRole("region", { name: "Failed guards" })).toContainText("text == 'a");
  await openRun(app, run("backend_fails"));
  await expect(entry(/^failed f/)).toHaveAttribute("aria-current", "true");
  await expect(why).toContainText("no compiler");
});

test("a capture works in a notebook's frame", async ({ app, page }) => {
  const recorded = read("tests/fixtures/runs/in_library-2.14.capture", "base64");
  await openRun(app, { capture: recorded });
  const saved = String(await app.download(/web page/));
  await page.goto("about:blank");
  await page.setContent('<iframe sandbox="allow-scripts" width="900" height="720"></iframe>');
  await page.locator("iframe").evaluate((frame, html) => frame.setAttribute("srcdoc", html), saved);
  const { why, shownLine } = partsOf(page.frameLocator("iframe"));
  const inLibrary = await shownLine.textContent();
  await why.getByRole("button", { name: /your code/ }).click();
  await expect(shownLine).not.toHaveText(inLibrary);
  await expect(shownLine).toBeInViewport();
});
