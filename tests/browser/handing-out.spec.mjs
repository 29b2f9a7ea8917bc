// What leaves the page or comes into it by a side door: the stack, left-out breaks, a served file.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { expect, root, test } from "./explorer.mjs";

test("a new document splits a generator by a call, and its stack is saved as SVG", async ({
  app,
  page,
}) => {
  await app.open();
  await app.paste("def f():\n    yield 41\n    graph_break()\n    yield 2\nprint(list(f()))\n");
  await app.button("Python").click();
  await expect(app.region("Rewritten")).toContainText("return (yield from torch_dynamo_resume_in");
  await app.run("Step through");
  await app.button("Forward").click();
  const [file] = await Promise.all([
    page.waitForEvent("download"),
    app.button("Save the stack as SVG").click(),
  ]);
  expect(readFileSync(await file.path(), "utf8")).toMatch(/<svg.*<text/s);
});

test("a bug report names a break that was left out", async ({ app }) => {
  await app.open({ source: "def f():\n    # nothing\n    return g()\n", lines: [2, 3] });
  await expect(app.region("Rewritten")).toContainText("torch_dynamo_resume_in_f_at_3");
  await app.button("Copy bug report").click();
  await expect.poll(app.clipboard).toContain("the break on line 2 has no instruction");
});

test("opsplit-explorer shows its file before Python has loaded, and at the plain address", async ({
  app,
  page,
}) => {
  const path = test.info().outputPath("served.py");
  writeFileSync(path, "served = 1\n");
  const server = spawn("node", [`${root}web/bin/opsplit-explorer.js`, "--port", "0", path]);
  try {
    const address = String(await once(server.stdout, "data")).trim();
    await page.context().route("**/pyodide/**", () => {});
    for (const visited of [address, new URL("/", address).href]) {
      await page.goto(visited);
      await expect(app.source).toHaveText("served = 1");
    }
  } finally {
    await page.context().unrouteAll({ behavior: "ignoreErrors" });
    server.kill();
  }
});
