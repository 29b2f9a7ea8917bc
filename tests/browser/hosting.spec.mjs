import { createHash } from "node:crypto";
import { expect, read, testAfresh as test } from "./explorer.mjs";

const cached = (page) =>
  page.evaluate(async () =>
    (await Promise.all((await caches.keys()).map(async (name) => (await caches.open(name)).keys())))
      .flat()
      .map(({ url }) => url),
  );

test("once visited it compiles and runs offline, from a snapshot", async ({
  app,
  page,
  context,
}) => {
  await app.open({ source: "x = 1" });
  await expect
    .poll(async () => (await cached(page)).filter((url) => url.includes("/pyodide/")).length)
    .toBe(6);
  app.host.stop();
  await page.goto("about:blank");
  await app.open({ source: "def f():\n    graph_break()\n    return 6 * 7\n", call: "f()" });
  await expect(app.region("Rewritten")).toContainText("torch_dynamo_resume");
  await app.run();
  await expect(app.output.locator("pre")).toHaveText(["→ 42", "→ 42"]);
  expect(context.serviceWorkers()).toHaveLength(1);
});

test("a new release is taken whole or not at all", async ({ app, page }) => {
  const index = read("build/site/index.html", "utf8").replace("<title>", "<title>second ");
  const worker = read("build/site/service-worker.js", "utf8")
    .replace(/"id":"\w+"/, '"id":"second"')
    .replace(/sha256-[^"]+/, `sha256-${createHash("sha256").update(index).digest("base64")}`);
  const update = () =>
    page.evaluate(async () => {
      const { installing } = await (await navigator.serviceWorker.ready).update();
      await new Promise((resolve) => installing.addEventListener("statechange", resolve));
      return installing.state;
    });
  await app.open();
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  // Half deployed: the new worker with the old page.
  app.host.overrides.set("/service-worker.js", worker);
  expect(await update()).toBe("redundant");
  app.host.overrides.set("/", index);
  expect(await update()).toBe("installed");
  await expect(page.locator(".notices")).toContainText("A newer opsplit is ready");
  await page.reload();
  await expect(page).toHaveTitle(/^opsplit/);
  await expect(async () => {
    await page.goto("about:blank");
    await page.waitForTimeout(500);
    await app.open();
    expect(await page.title()).toMatch(/^second/);
  }).toPass();
});
