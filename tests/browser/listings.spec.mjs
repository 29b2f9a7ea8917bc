// What the listings fold, say, compare and save.
import { readFileSync } from "node:fs";
import { expect, test } from "./explorer.mjs";

const PLAIN = "def f(x):\n    return -x\n";
const LOOP =
  "def f(xs):\n    out = []\n    for x in xs:\n        out.append(x * 2)\n    return out\n";
const topOf = async (locator) => (await locator.boundingBox()).y;

test("plain bytecode is one listing and the stack, until there is a break", async ({
  app,
  page,
}) => {
  await app.open({ source: PLAIN });
  await expect(page.getByText("set a break")).toBeVisible();
  await expect(app.region("Rewritten")).toHaveCount(0);
  await expect(app.region("Line table").getByRole("grid")).toHaveCount(1);
  await app.rows("Original", "UNARY_NEGATIVE").click();
  await expect(app.region("Chosen instruction")).toContainText("UNARY_NEGATIVE");
  await expect(app.inspector).toHaveCount(1);
  await app.button("Break here").click();
  await expect(app.region("Rewritten")).toContainText("torch_dynamo_resume_in_f");
  await expect(page.getByText("set a break")).toHaveCount(0);
});

test("a head folds what runs only after an exception, and unfused rows", async ({ app }) => {
  const sums = "    x = x + y\n".repeat(20);
  const source = `def f(x, y):\n    with x:\n        graph_break()\n    print(y)\n${sums}`;
  await app.open({ source });
  const fold = app.button(/^runs only if one of lines 2–3 or the hand-over raises/);
  await expect(fold).toHaveCount(1);
  await expect(app.rows("Rewritten", "(print")).toHaveCount(1);
  const lastFold = app.region("Rewritten").getByRole("button", { name: /some unfused/ });
  await expect(lastFold).toHaveCount(1);
  // The original stands beside the copy that usually runs.
  const tops = ["Original", "Rewritten"].map((name) => topOf(app.rows(name, "(print")));
  expect(new Set(await Promise.all(tops)).size).toBe(1);
  await fold.click();
  await expect(app.rows("Rewritten", "(print")).toHaveCount(2);
});

test("the way to a break in a handler does not fold", async ({ app }) => {
  await app.open({ source: "def f(x):\n    try: x()\n    except KeyError: graph_break()\n" });
  await expect(app.region("Rewritten").locator("tr.has-break")).toBeInViewport();
});

test("the strip draws an if and its else as two ways, and a sequence as one", async ({
  app,
  page,
}) => {
  const strip = page.getByRole("navigation", { name: /^Parts/ });
  await app.open({
    source: "def f(x):\n    if x: graph_break()\n    else: graph_break()\n    graph_break()\n",
  });
  await expect(strip).toContainText(/resume at line 2or from f.*resume at line 3/);
  await app.open({ source: "def f(x):\n    graph_break()\n    graph_break()\n    return x\n" });
  await expect(strip.getByRole("button")).toHaveCount(3);
  await expect(strip).not.toContainText("or from");
});

test("text that cannot be read is not said to be shown", async ({ app }) => {
  const text = "opsplit-assembly 1\npython 3.13\ncode @0 f\nRETRUN_CONST 1\n";
  await app.open({
    source: "def f():\n    graph_break()\n",
    assembly: [{ python: "3.13", function: "f", text }],
  });
  await expect(app.group()).toContainText("Rewritten shows the code as it was before the edit");
  await expect(app.group()).not.toContainText("Rewritten is the edited text");
});

test("each version's table says how it differs from dis", async ({ app }) => {
  await app.open({ source: PLAIN, python: ["3.10", "3.12", "3.13"] });
  await expect(app.group("3.10").getByText("has no exception table")).toBeVisible();
  await expect(app.group("3.12").getByText("dis prints them 2 lower")).toBeVisible();
  await expect(app.region("Exception table", "3.13")).not.toContainText("dis prints");
});

test("two programs are lined up by diff, with a verdict that follows each edit", async ({
  app,
}) => {
  const verdict = app.group().getByRole("status").filter({ hasText: /^\w+:/ });
  await app.open({ source: LOOP, other: { source: "def f(xs):\n  return [x * 2 for x in xs]\n" } });
  await expect(verdict).toContainText("Different");
  const tops = ["Original", "Second program"].map((name) => topOf(app.rows(name, "BINARY_OP")));
  expect(new Set(await Promise.all(tops)).size).toBe(1);
  await expect(app.rows("Second program", "LIST_APPEND")).toHaveClass(/differs/);
  await app.rows("Original", "BINARY_OP").click();
  await app.rows("Second program", "LIST_APPEND").click();
  await expect(app.inspector.getByRole("heading")).toHaveText("LIST_APPEND");
  await app.paste("def f(xs):\n\n    return [x * 2\n        for x in xs]\n");
  await expect(verdict).toContainText("Identical");
  await app.rows("Second program", "BINARY_OP").locator(".dot").click();
  await expect(app.region("Second, after rewriting")).toContainText("torch_dynamo_resume_in_f");
  await expect(app.region("Rewritten").getByText("torch_dynamo")).toHaveCount(0);
});

test("a whole listing and the flow graph are saved as plain SVG", async ({ app, page }) => {
  const saved = async (name) => {
    const [file] = await Promise.all([
      page.waitForEvent("download"),
      app.button(`Save the ${name} as SVG`).click(),
    ]);
    return page.evaluate(
      (text) => {
        const root = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
        const names = [...root.querySelectorAll("*")].map((one) => one.localName);
        const words = [...root.querySelectorAll("text")].map((one) => one.textContent.trim());
        return { names, words };
      },
      readFileSync(await file.path(), "utf8"),
    );
  };
  const body = `    if x: g("<b>&\\x01")\n${"    x = g(x)\n".repeat(70)}    return ~x\n`;
  await app.open({ source: `def f(x):\n${body}`, panel: "flow" });
  await expect(app.rows("Original", "UNARY_INVERT")).toHaveCount(0);
  const listing = await saved("original");
  expect(listing.words).toContain("UNARY_INVERT");
  expect(listing.words.join()).toContain("<b>&");
  expect([...new Set(listing.names)].sort()).toEqual([
    "g",
    "path",
    "polygon",
    "rect",
    "svg",
    "text",
  ]);
  await expect(app.rows("Original", "UNARY_INVERT")).toHaveCount(0);
  await page.locator(".diagram .box").first().waitFor();
  expect((await saved("flow graph")).words).toEqual(expect.arrayContaining(["jump", "0 RESUME 0"]));
});

test("an async generator says why it has the driver, and an idle graph call why it is idle", async ({
  app,
}) => {
  await app.open({ source: "async def f():\n    graph_break()\n    yield\n", handOver: "call" });
  await expect(app.group().getByRole("status").first()).toContainText(/async generator/i);
  await app.open({ source: "def f():\n    graph_break()\n", graphCall: true });
  await expect(app.group().getByRole("status")).toContainText(/graph call/i);
});
