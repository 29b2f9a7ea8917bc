// The whole split is on one screen, as instructions and as Python.
import { expect, pycView, test } from "./explorer.mjs";

const METHOD = `class Shop:
    def total(self, items, rate):
        with self.lock:
            net = sum(items)
            graph_break()
            tax = net * rate
        for item in items:
            if item > tax:
                net -= 1
        return net + tax
`;
const resumeHeading = (app) => app.region("Rewritten").getByRole("heading", { name: /resume_in/ });

for (const [width, height, state] of [
  [1280, 720],
  [1440, 800, { source: METHOD }],
])
  test(`at ${width} x ${height} the split is in sight, and no scroller is in another`, async ({
    app,
    page,
  }) => {
    await page.setViewportSize({ width, height });
    await app.open(state);
    for (const part of [
      page.locator(".cm-gutterElement.has-break"),
      app.region("Original").locator("tr.has-break"),
      resumeHeading(app),
      app.button(/^prologue/),
      app.rows("Line table", "").nth(3),
      app.region("Exception table").getByRole("grid").last().getByRole("row").nth(3),
    ])
      await expect(part).toBeInViewport({ ratio: 0.95 });
    const nested = await page.evaluate(() => {
      const scrolls = (one) =>
        /auto|scroll/.test(getComputedStyle(one).overflowY) &&
        one.scrollHeight > one.clientHeight + 1;
      const all = [...document.querySelectorAll("*")].filter(scrolls);
      return all.filter((one) => all.some((other) => other !== one && other.contains(one))).length;
    });
    expect(nested).toBe(0);
  });

test("folds say what they hold, the strip goes there, and dividers move", async ({ app, page }) => {
  await app.open();
  await expect(app.button(/^hands over 3 values and people/)).toBeVisible();
  await app.button(/^prologue: restores 3 values and a NULL/).click();
  await expect(app.region("Rewritten")).toContainText("restores the NULL of the pending call");
  await app.check("Unfold");
  await expect(app.region("Rewritten")).toContainText("passes people");
  await page.setViewportSize({ width: 1280, height: 600 });
  await app.button("resume at line 2").click();
  await expect(resumeHeading(app)).toBeInViewport();
  const width = async () =>
    (await app.source.boundingBox()).x + (await app.region("Original").boundingBox()).x;
  const before = await width();
  await page.getByRole("separator", { name: "Width of the source" }).press("ArrowRight");
  expect(await width()).toBeGreaterThan(before);
});

test("one picker says how to split, and an idle pass says so", async ({ app, page }) => {
  const picker = page.getByRole("combobox", { name: "Split" });
  await app.open({ source: METHOD, passes: ["slices"] });
  await expect(app.group()).toContainText(/slices.*changed nothing/);
  await picker.selectOption("driver");
  await expect(app.region("Rewritten")).toContainText("__start_of_total");
  await picker.selectOption("torch-2.14");
  await expect(app.region("Rewritten")).not.toContainText("__start_of_total");
  await expect(app.group()).toContainText("gives up inside a with block");
});

test("a remark that every version makes stands once", async ({ app, page }) => {
  await app.open({ source: METHOD, python: ["3.12", "3.13"] });
  await expect(app.region("Original")).toHaveCount(2);
  await expect(page.getByText("gives up inside a with block")).toHaveCount(1);
  await expect(resumeHeading(app).last()).toBeInViewport();
});

test("the Python view is linked like any other pane", async ({ app }) => {
  await app.open();
  await app.button("Python").click();
  await expect(app.region("Rewritten")).toContainText(
    /___stack0, ___stack1, ___stack2 = round, sum\(prices\), graph_break\(\).*bill = ___stack0\(___stack1, ___stack2\)/,
  );
  await expect(app.region("Rewritten")).not.toContainText("people): ...");
  await app.region("Original").getByText("ZeroDivisionError").hover();
  await expect(app.source.locator(".lit")).toHaveText(["ZeroDivisionError"]);
  await app.rows("Original", "bill / people").locator(".dot").click();
  await expect(resumeHeading(app)).toHaveCount(2);
  await app.check("Unfold");
  await expect(app.region("Rewritten")).toContainText("people): ...");
});

test("a .pyc opens with its Python in sight", async ({ app, page }) => {
  await app.open({ ...pycView("small", "3.12"), function: "inner" });
  await expect(
    page.getByRole("region", { name: "As Python" }).getByText("def", { exact: true }),
  ).toBeInViewport();
});

test("a browser that is too old is told so", async ({ page, host }) => {
  await page.addInitScript(() => delete window.CompressionStream);
  await page.goto(host.url);
  await expect(page.getByRole("alert")).toContainText(/Chrome.*Firefox.*Safari/);
});

test("on a phone, the stepper's row is in sight above the stepper", async ({ app, page }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await app.open();
  await app.run("Step through");
  await app.button("Next hand-over").click();
  const row = app.region("Rewritten").getByRole("row", { selected: true }).first();
  const roomAboveStepper = async () => {
    const [box, dock] = [await row.boundingBox(), await page.locator(".dock").boundingBox()];
    return Math.min(box.y, dock.y - box.y - box.height);
  };
  await expect.poll(roomAboveStepper).toBeGreaterThan(0);
});

test("as Python, a step on a folded line shows its function", async ({ app, page }) => {
  await page.setViewportSize({ width: 1280, height: 720 });
  const source = `def f(x):\n${"    x += 1\n".repeat(40)}    graph_break()\n    return x\n`;
  await app.open({ source, call: "f(1)", show: "python" });
  await app.run("Step through");
  await app.button("Back").waitFor();
  await app.button("Next hand-over").click();
  await expect(
    app.region("Rewritten").getByRole("heading", { name: /resume_in_f/ }),
  ).toBeInViewport();
});

test("in an embed, no row of a table runs into the next", async ({ app, page }) => {
  await page.setViewportSize({ width: 960, height: 540 });
  await app.open(undefined, "?embed");
  const rows = app.region("Exception table").locator("tr");
  await rows.filter({ hasText: "resume_in" }).waitFor();
  const overflowing = () =>
    rows.evaluateAll((all) => all.filter((row) => row.scrollHeight > row.clientHeight + 2).length);
  await expect.poll(overflowing).toBe(0);
});
