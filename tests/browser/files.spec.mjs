import { expect, pythons, read, stateOf, test } from "./explorer.mjs";

const CLEAN = "def f(é):\n\treturn 'ü' + -é\n";

test("a .py gives the same however it was saved", async ({ app, page }) => {
  await app.open();
  for (const [name, bytes] of [
    ["bom.py", `\uFEFF#\n${CLEAN}`.replaceAll("\n", "\r\n")],
    ["cookie.py", Buffer.from(`# coding: latin-1\n${CLEAN}`, "latin1")],
    ["feed.py", `\f\n${CLEAN}`],
  ]) {
    await app.drop(name, bytes);
    await expect.poll(() => stateOf(page.url()).file).toBe(name);
    await app.rows("Original", "UNARY_NEGATIVE").click();
    await expect(app.source.locator(".lit")).toHaveText(["-é"]);
    await expect(app.region("Line table")).toContainText("3:15–18");
  }
  await page.locator("input[type=file]").setInputFiles({
    name: "bad.py",
    mimeType: "text/plain",
    buffer: Buffer.from(CLEAN, "latin1"),
  });
  await expect(app.alert).toContainText(/bad\.py could not be opened.*encoding/);
  expect(await app.sourceText()).toContain("return 'ü'");
});

test("an indented method and prompts are offered a fix", async ({ app }) => {
  await app.open();
  await app.paste("    def m(self):\n        return ~self\n");
  await app.button("Remove the common indent").click();
  await expect(app.region("Original")).toContainText("UNARY_INVERT");
  await app.paste(">>> def f(x):\n...     return -x\n...\n>>> f(1)\n-1\n");
  await app.button("Remove the >>> prompts").click();
  await expect(app.region("Original")).toContainText("UNARY_NEGATIVE");
});

test("a .pyc of each version is split with no Pyodide", async ({ app, page }) => {
  await page.route("**/pyodide/**", (route) => route.abort());
  await app.open();
  for (const python of pythons) {
    await app.drop("small.pyc", read(`build/corpus/small-${python}.pyc`));
    await expect(app.region("Rewritten", python)).toContainText(
      "torch_dynamo_resume_in_inner_at_17",
    );
  }
  await app.drop("mangled.pyc", read("build/corpus/small-3.12.pyc", "utf8"));
  await expect(app.alert).toContainText("saved as text");
});

test("plain dis output can be dropped or pasted", async ({ app }) => {
  await app.open();
  await app.drop("dis.txt", read("build/corpus/templates-3.10.log"));
  await expect(app.region("Original", "3.10")).toContainText("MAKE_FUNCTION");
  await app.paste("def f(x): return -x");
  await expect(app.region("Original", "3.13")).toContainText("UNARY_NEGATIVE");
  await app.paste(read("build/corpus/templates-3.11.log", "utf8"));
  await expect(app.region("Original", "3.11")).toContainText("MAKE_FUNCTION");
});
