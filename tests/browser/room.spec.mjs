// On a projector, in an embed and on a phone, what matters is in sight and every panel is in reach.
import { expect, stateOf, test } from "./explorer.mjs";

const SPLIT = "def f(x, y):\n    graph_break()\n    return x + y\n";
const PHONE = { width: 390, height: 844 };

for (const [where, size, python, query] of [
  ["with two versions", { width: 1280, height: 800 }, ["3.13", "3.14"]],
  ["on a phone", PHONE, ["3.13"]],
  ["in a small embed", { width: 700, height: 450 }, ["3.13"], "?embed"],
])
  test(`${where}, the strip and every panel can be reached`, async ({ app, page }) => {
    await page.setViewportSize(size);
    await app.open({ source: SPLIT, python }, query);
    const group = app.group(python.at(-1));
    await expect(group.getByRole("button", { name: "resume at line 2" })).toBeInViewport();
    await expect(group.locator("tr.has-break").first()).toBeInViewport();
    for (const [tab, text] of [
      ["What crosses", "Across the break"],
      ["Flow graph", "RESUME 0"],
      ["Fields", "co_name"],
      ["Edit as text", "opsplit-assembly"],
    ]) {
      await app.button(tab).click();
      await expect(group.locator(".panel-body").getByText(text).first()).toBeInViewport();
    }
    await app.button("Tables").click();
    await expect(app.rows("Exception table", "", python.at(-1)).first()).toBeInViewport();
    expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth)).toBe(0);
  });

test("a selection far down is in sight when its link opens, also on a phone", async ({
  app,
  page,
}) => {
  const source = `def f(x):\n    graph_break()\n${"    x = g(x)\n".repeat(100)}    return ~x\n`;
  await app.open({ source });
  await app
    .region("Original")
    .getByRole("button", { name: /unchanged/ })
    .last()
    .click();
  await app.region("Original").getByRole("grid").press("End");
  await app.rows("Original", "UNARY_INVERT").click();
  const link = await app.copiedLink();
  const row = app.rows("Original", "UNARY_INVERT");
  for (const size of [{ width: 1280, height: 800 }, PHONE]) {
    await page.goto("about:blank");
    await page.setViewportSize(size);
    await page.goto(link);
    await expect(app.inspector).toContainText("Live locals");
    await expect(row).toBeInViewport({ ratio: 0.99 });
    const isUncovered = (one) => {
      const { x, y, width, height } = one.getBoundingClientRect();
      return one.contains(document.elementFromPoint(x + width / 2, y + height / 2));
    };
    await expect.poll(() => row.evaluate(isUncovered)).toBe(true);
  }
});

test("with two breaks, each crossing is spelt out", async ({ app, page }) => {
  await page.setViewportSize({ width: 1280, height: 800 });
  const body = "    graph_break()\n    graph_break()\n    return first + second + third\n";
  await app.open({ source: `def f(first, second, third):\n${body}` });
  const crossings = page.locator(".crossing");
  await expect(crossings).toHaveText(Array(2).fill(/first, second, third/));
  for (const crossing of await crossings.all()) {
    await expect(crossing).toBeInViewport({ ratio: 0.99 });
    expect((await crossing.boundingBox()).height).toBeLessThan(20);
  }
});

test("large type at 1280 x 720 makes the code a third larger, and a panel can make way", async ({
  app,
  page,
}) => {
  await page.setViewportSize({ width: 1280, height: 720 });
  await app.open({ source: SPLIT }, "?embed&type=large");
  const size = await app.region("Original").evaluate((one) => getComputedStyle(one).fontSize);
  expect(Number.parseFloat(size)).toBeGreaterThan(16);
  await app.button("Hide the panel").click();
  await expect(app.region("Line table")).toHaveCount(0);
  await expect.poll(() => stateOf(page.url()).panel).toBe("none");
  await expect(app.button("Tables")).toHaveAttribute("aria-pressed", "false");
});

test("a manager that is made again crosses under its name alone", async ({ app, page }) => {
  const source = "def f(y):\n    with no_grad():\n        graph_break()\n    return y\n";
  await app.open({ source, with: "reenter" });
  await expect(page.locator(".crossing")).toHaveText("no_grad, graph_break(…), y");
});
