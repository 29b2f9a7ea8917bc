import { expect, pycView, pythons, stateOf, test, testAfresh } from "./explorer.mjs";

const MODULE = `import torch

def f(x):
    try:
        return torch.add(x, torch._dynamo.graph_break())
    except KeyError:
        return None
`;

testAfresh("paste a module and see its split on all six versions", async ({ app, page }) => {
  await app.open();
  for (const python of pythons) await app.check(python);
  await app.paste(MODULE);
  for (const python of pythons) {
    await expect(app.region("Rewritten", python).getByRole("heading", { level: 4 })).toHaveText(
      ["f", "torch_dynamo_resume_in_f_at_5"],
      { timeout: 90_000 },
    );
    await expect(app.region("Original", python)).toContainText("graph_break");
    await expect(app.region("Exception table", python)).toContainText(/\d+–\d+ → \d+, depth 0/);
    await expect(app.region("Line table", python)).toContainText(
      python === "3.10" ? "line 5" : "5:15–56",
    );
  }
  await expect(app.region("Exception table", "3.10")).toContainText("has no exception table");
  await expect.poll(() => stateOf(page.url())).toMatchObject({ source: MODULE, python: pythons });
  await app.region("Original", "3.15").scrollIntoViewIfNeeded();
  await expect(app.region("Original", "3.15")).toBeInViewport();
});

test("the opening example is shown before any Python is loaded", async ({ app }) => {
  await app.page.route("**/pyodide/**", (route) => route.abort());
  await app.open();
  await expect(app.region("Rewritten")).toContainText("restores 3 values and a NULL");
});

test("a syntax error stays in its version's column", async ({ app }) => {
  const source = "def f():\n    try: é = 1\n    except* KeyError: pass\n";
  await app.open({ source, python: ["3.10", "3.11"] });
  await expect(app.group("3.10").getByRole("alert")).toContainText(
    "SyntaxError: invalid syntax (line 3, column 11)",
  );
  await expect(app.region("Original", "3.11")).toContainText("CHECK_EG_MATCH");
  await expect(app.source.locator(".cm-lintRange-error")).toHaveText("*");
  expect(await app.sourceText()).toBe(source);
});

testAfresh("a failed download shows progress, and can be retried", async ({ app }) => {
  app.host.overrides.set("/pyodide/0.27.8/pyodide.asm.wasm", null);
  await app.open({ source: "x = 1", python: ["3.12"] });
  await expect(app.alert).toContainText("Python 3.12.7 could not be loaded: pyodide.asm.wasm");
  app.host.overrides.clear();
  await app.button("Retry").click();
  await expect(app.page.getByRole("progressbar")).toBeVisible();
  await expect(app.region("Original")).toContainText("STORE_NAME");
});

test("breaks by line and by instruction, and why there can be none", async ({ app, page }) => {
  const headings = app.region("Rewritten").getByRole("heading", { level: 4 });
  const line = (number) =>
    page.locator(".editor .cm-lineNumbers").getByText(`${number}`, { exact: true });
  await app.open({ source: "def f(x):\n    y = g(x)\n    return -y\n\ndef h():\n    yield g()\n" });
  await line(2).click();
  await expect(headings).toHaveText(["f", "torch_dynamo_resume_in_f_at_2"]);
  await app.rows("Original", "UNARY_NEGATIVE").locator(".dot").click();
  await expect(headings).toHaveCount(3);
  await line(2).click();
  await expect(headings).toHaveText(["f", "torch_dynamo_resume_in_f_at_3"]);
  await app.rows("Original", "RETURN_VALUE").locator(".dot").click();
  await expect(app.alert).toContainText("ends the function");
  await line(6).click();
  await expect(headings).toHaveText(["h", "__start_of_h", "torch_dynamo_resume_in_h_at_6"]);
  await expect(page.getByRole("combobox", { name: "Function" })).toHaveValue("h");
});

test("each way of splitting can be switched on", async ({ app, page }) => {
  await app.open({
    ...pycView("small", "3.12"),
    function: "inner",
    unfolded: true,
    panel: "crossings",
  });
  await expect(app.group()).toContainText("re-enters");
  await app.button("Options").click();
  await app.check("Re-enter contexts");
  await expect(app.region("Rewritten")).toContainText(/enters/);
  await page.getByRole("textbox", { name: "Guard" }).fill("restore");
  await page.getByRole("textbox", { name: "Template" }).fill("wrap");
  await page.keyboard.press("Enter");
  await expect(app.region("Rewritten")).toContainText(/'out'.*restore/);
  await page.getByRole("combobox", { name: "Function" }).selectOption("f");
  await app.check("Nested breaks");
  await expect(app.group()).toContainText("which first resumes inner");
});

test("the graph call, and a break where TorchDynamo would not resume", async ({ app }) => {
  await app.open({
    source:
      "def f(x):\n    y = x * 2 + 1\n    graph_break()\n    for n in y:\n        graph_break()\n",
    graphCall: true,
    unfolded: true,
  });
  await expect(app.region("Rewritten")).toContainText(/graph_out_\d.*__compiled_fn_1/);
  await expect(app.group().getByRole("status")).toContainText(/TorchDynamo.*loop/);
});

test("with no break, Rewritten shows what a pass does", async ({ app, page }) => {
  await app.open({ source: "def f(x):\n    return x[1:x]\n" });
  await app.button("Options").click();
  await page.getByText("Passes").click();
  await app.check(/^slices BINARY_SLICE and STORE_SLICE become/);
  await expect(app.rows("Rewritten", "BUILD_SLICE")).toHaveClass(/changed/);
  await expect(app.region("Original")).toContainText("BINARY_SLICE");
});

test("the page recovers from a trap in the core", async ({ app, page }) => {
  await app.open();
  const worker = page.workers().find((one) => one.url().includes("core.worker"));
  await worker.evaluate(() => {
    const { decode } = TextDecoder.prototype;
    TextDecoder.prototype.decode = () => {
      TextDecoder.prototype.decode = decode;
      throw new WebAssembly.RuntimeError("unreachable");
    };
  });
  await page.getByRole("combobox", { name: "Function" }).selectOption("<module>");
  await expect(app.alert).toContainText("unreachable");
  await app.button("Retry").click();
  await expect(app.region("Original")).toContainText("STORE_NAME");
});
