// A split as Python reads like its source.
import { expect, read, test } from "./explorer.mjs";

const METHOD = `class Shop:
    def total(self, items, rate):
        net = 0
        with self.lock:
            for item in items:
                net += item.price
                graph_break()
                net *= rate
            self.last = net
        tax = net / 10
        return net + tax
`;
const GENERATOR = "def f(n):\n    a = n + 1\n    yield a\n    graph_break()\n    yield a * 2\n";

const texts = async (rows) => (await rows.allTextContents()).map((text) => text.trim());
const usersLines = (app) => app.region("Rewritten").locator("tr.by-user .code");
const labels = (app, name) => app.rows(name, /^(Graph b|B)reak on line/);

async function expectWhollyInSight(app) {
  for (const name of ["Original", "Rewritten"]) {
    const rows = app.region(name).getByRole("row");
    await expect(rows.first()).toBeInViewport({ ratio: 0.99 });
    await expect(rows.last()).toBeInViewport({ ratio: 0.99 });
    const cutOff = await rows.evaluateAll((all) =>
      all.filter((row) => row.scrollHeight > row.clientHeight + 2).map((row) => row.textContent),
    );
    expect(cutOff).toEqual([]);
  }
}

test("a method with a with and a loop fits 1440 x 800, in the order of its source", async ({
  app,
  page,
}) => {
  await page.setViewportSize({ width: 1440, height: 800 });
  await app.open({ source: METHOD, show: "python" });
  await expect(labels(app, "Rewritten")).toHaveText([/^Break on line 7: hands over .*net/]);
  await expect(labels(app, "Original")).toHaveText(["Break on line 7"]);
  await expect(app.region("Rewritten")).not.toContainText(/goto|CAUGHT|__is_tracing/);
  const lines = await texts(usersLines(app));
  const statements = ["net = 0", "net += item.price", "net *= rate", "tax = net / 10"];
  const places = statements.map((statement) => lines.indexOf(statement));
  expect(places).not.toContain(-1);
  expect(places).toEqual(places.toSorted((a, b) => a - b));
  // The head keeps the rest of the function too, but folded.
  const inHead = async () => {
    const shown = await texts(usersLines(app));
    return shown.slice(
      0,
      shown.findIndex((line) => line.startsWith("def torch_dynamo_resume")),
    );
  };
  expect(await inHead()).not.toContain("return net + tax");
  await expectWhollyInSight(app);
  await app
    .button(/runs only if the break is not reached/)
    .last()
    .click();
  await expect.poll(inHead).toContain("return net + tax");
});

test("that method also fits where its exit crosses in two pieces", async ({ app, page }) => {
  await page.setViewportSize({ width: 1440, height: 800 });
  await app.open({ source: METHOD, python: ["3.15"], show: "python" });
  await expect(app.region("Rewritten")).toContainText("tax = net / 10");
  await expect(app.region("Rewritten")).not.toContainText("__get__");
  await expectWhollyInSight(app);
});

test("a generator fits too, and its driver is one line", async ({ app, page }) => {
  await page.setViewportSize({ width: 1440, height: 800 });
  await app.open({ source: GENERATOR, show: "python", handOver: "call" });
  await expect(app.region("Rewritten")).toContainText(/yield a.*yield from.*yield a \* 2/);
  await expectWhollyInSight(app);
  await page.getByRole("combobox", { name: "Split" }).selectOption("driver");
  await expect(app.button(/^the driver: a loop/)).toBeVisible();
  await expect(app.region("Rewritten")).not.toContainText("while True");
  await expect(labels(app, "Rewritten")).toHaveCount(1);
});

test("the helpers of a cut except* are one line", async ({ app }) => {
  const source =
    "def f(g):\n    try:\n        g()\n    except* KeyError:\n        graph_break()\n        g(1)\n";
  await app.open({ source, show: "python" });
  const rewritten = app.region("Rewritten");
  const fold = app.button(/^defines ___split_group and ___left_to_raise/);
  await expect(fold).toBeVisible();
  await expect(rewritten).not.toContainText("BaseExceptionGroup");
  await expect(rewritten).toContainText(/= graph_break\(\)\s*Break on line 5/);
  await expect(rewritten).not.toContainText("not exact");
  // The end of the statement is also reached where the clause does not match.
  await expect(app.button(/runs only if line 5 raises/)).toHaveCount(1);
  const own = await texts(usersLines(app));
  await fold.click();
  await expect(rewritten).toContainText("def ___split_group(error, kind):");
  expect(await texts(usersLines(app))).toEqual(own);
});

for (const python of ["3.10", "3.13"])
  test(`a coroutine's relay is one line on ${python}`, async ({ app, page }) => {
    const source =
      "async def f(lock, g):\n    with lock:\n        graph_break()\n        return await g()\n";
    await page.setViewportSize({ width: 1440, height: 800 });
    await app.open({ source, python: [python], show: "python", handOver: "call" });
    const fold = app.button(/^delegates to it, through a relay/);
    await expect(fold).toBeVisible();
    await expect(app.region("Rewritten")).not.toContainText("thrown");
    await expectWhollyInSight(app);
    const own = await texts(usersLines(app));
    expect(own).toContain("___result = await g()");
    await fold.click();
    await expect(app.region("Rewritten")).toContainText("def __relay(rest, thrown):");
    expect(await texts(usersLines(app))).toEqual(own);
  });

test("a break far down is in sight on both sides when the view opens", async ({ app }) => {
  const steps = "    x += 1\n".repeat(80);
  await app.open({ source: `def f(x):\n${steps}    graph_break()\n${steps}`, show: "python" });
  for (const name of ["Original", "Rewritten"])
    await expect(labels(app, name)).toBeInViewport({ ratio: 0.99 });
});

test("a statement that only the head has is never folded", async ({ app }) => {
  const source = "def f(x):\n    if x:\n        return graph_break()\n    x = -x\n    return ~x\n";
  await app.open({ source, show: "python" });
  await expect(usersLines(app)).toContainText(["x = -x", "return ~x"]);
});

test("TorchDynamo's code has its break, and each note once", async ({ app }) => {
  const log = read("tests/fixtures/breaks/item_twice_on_a_line-2.14.log", "utf8");
  await app.open({ log, function: "f", show: "python" });
  await expect(labels(app, "Rewritten")).toHaveText([/^Graph break on line 3/]);
  await expect(app.region("Rewritten")).not.toContainText("record_pregraph");
  const notes = await texts(app.region("Rewritten").locator(".note"));
  expect(notes).toContain("calls the compiled graph of what was traced");
  expect(notes).toEqual([...new Set(notes)]);
  await app.button(/^bookkeeping: calls of the profiler/).click();
  await expect(app.region("Rewritten")).toContainText("record_pregraph");
});
