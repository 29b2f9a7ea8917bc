import { expect, pycView, test } from "./explorer.mjs";

const topOf = async (locator) => (await locator.boundingBox()).y;

test("rows align by origin, and differ by more than colour", async ({ app }) => {
  await app.open();
  await app.check("Unfold");
  const topIn = (pane) => topOf(app.rows(pane, "BINARY_OP"));
  await expect.poll(async () => (await topIn("Original")) - (await topIn("Rewritten"))).toBe(0);
  await expect(app.rows("Rewritten", "PUSH_NULL").last().locator(".sign")).toHaveAttribute(
    "data-sign",
    "+",
  );
  await expect(app.rows("Original", "→").first()).toHaveText(/^\d+–\d+ → \d+, depth 0$/);
  await expect(app.region("Original").locator("svg .jump")).toHaveCount(1);
  await expect(app.region("Original").locator("svg .range title").last()).toHaveText(
    /exclusive.*lasti/,
  );
  await expect(app.rows("Original", "PUSH_EXC_INFO").locator(".line")).toHaveText("--");
});

test("unreachable runs fold", async ({ app }) => {
  const text = `opsplit-assembly 1\npython 3.12\ncode @0 f\nRETURN_CONST 1 at 1\n${"UNARY_INVERT\n".repeat(5)}`;
  await app.open({
    ...pycView("small", "3.12"),
    function: "f",
    assembly: [{ python: "3.12", function: "f", text }],
  });
  await expect(app.rows("Rewritten", "UNARY_INVERT")).toHaveCount(0);
  await app.button("5 unreachable instructions").click();
  await expect(app.rows("Rewritten", "UNARY_INVERT")).toHaveCount(5);
});

test("one selection lights every pane and version, to the column", async ({ app, page }) => {
  await app.open({
    source: "def f(é):\n    try: return '😀ü' + -é\n    finally: pass\n",
    passes: ["slices"],
    python: ["3.12", "3.13"],
  });
  await expect(app.region("Original")).toHaveCount(2);
  await app.rows("Original", "UNARY_NEGATIVE", "3.12").hover();
  await expect(app.source.locator(".lit")).toHaveText(["-é"]);
  for (const name of ["Original", "Rewritten"])
    await expect(app.region(name, "3.13").locator("tr.lit")).toHaveText([/UNARY_NEGATIVE/]);
  await expect(app.region("Line table", "3.13").locator("tr.lit").first()).toContainText("2:27–30");
  await app.source.getByText("'😀ü'").hover();
  await expect(app.region("Original", "3.12").locator("tr.lit")).toHaveText([/LOAD_CONST.*😀ü/]);
  await app.source.press("ControlOrMeta+Home");
  await page.mouse.move(0, 0);
  for (const key of ["ArrowDown", "End", "Shift+ArrowLeft", "Shift+ArrowLeft"])
    await page.keyboard.press(key);
  await expect(app.region("Original", "3.13").locator("tr.lit")).toHaveText([
    /LOAD_FAST/,
    /UNARY_NEGATIVE/,
  ]);
  await app.rows("Exception table", "depth 0", "3.12").first().click();
  await page.mouse.move(0, 0);
  await expect(app.region("Original", "3.12").locator("tr.lit")).toHaveText([
    /LOAD_CONST/,
    /LOAD_FAST/,
    /UNARY_NEGATIVE/,
    /BINARY_OP/,
  ]);
  await app.rows("Line table", "2:27–30", "3.13").last().click();
  await expect(app.source.locator(".lit")).toHaveText(["-é"]);
});

test("versions align by line, with differences marked", async ({ app }) => {
  await app.open({
    source: "def f(g):\n    g.a(1)\n    return -g\n",
    python: ["3.10", "3.12", "3.14"],
  });
  await expect(app.region("Original")).toHaveCount(3);
  const tops = await Promise.all(
    ["3.10", "3.12", "3.14"].map((python) => topOf(app.rows("Original", "UNARY_NEGATIVE", python))),
  );
  expect(new Set(tops).size).toBe(1);
  await expect(app.rows("Original", "CALL_METHOD", "3.10")).toHaveClass(/differs/);
  await expect(app.rows("Original", "UNARY_NEGATIVE", "3.12")).toHaveClass(/same/);
  await expect(app.group("3.14").getByRole("heading", { level: 2 })).toBeInViewport({ ratio: 1 });
});

test("bytes of both tables, caches and EXTENDED_ARG", async ({ app }) => {
  await app.open();
  await app.region("Line table").getByRole("checkbox", { name: "Bytes" }).check();
  await expect(app.region("Exception table")).toContainText(
    /9f 03 23 00 {2}four varints.*9f start ÷ 2: 31/,
  );
  await expect(app.region("Line table")).toContainText(/80 00 {2}short/);
  await app.setView("Caches, EXTENDED_ARG and bytes");
  await expect(app.rows("Original", "CACHE").first()).toContainText("00 00");
  await app.open({ source: `def f(x):\n  if x:\n${"    g(x)\n".repeat(30)}`, caches: true });
  await expect(app.rows("Original", "EXTENDED_ARG").first()).toBeVisible();
});

test("the chosen instruction: its stack, locals and explanation", async ({ app }) => {
  await app.open();
  await app.rows("Original", /CALL 0/).click();
  const [before, after] = ["before", "after"].map((name) =>
    app.inspector.getByRole("figure", { name }),
  );
  await expect(before.getByRole("listitem")).toHaveText([
    /NULL/,
    /graph_break/,
    /sum/,
    /NULL/,
    /round/,
  ]);
  await expect(after.getByRole("listitem")).toHaveCount(4);
  await expect(app.inspector).toContainText("Live locals: people");
  await expect(app.inspector.getByRole("link")).toHaveAttribute(
    "href",
    "https://docs.python.org/3.13/library/dis.html#opcode-CALL",
  );
});

test("the summary, the flow graph and the fields", async ({ app, page }) => {
  await app.open();
  await app.button("What crosses").click();
  await expect(page.getByRole("row", { name: /slot 0: .*round/ })).toContainText("___stack0");
  await expect(
    page.getByRole("figure", { name: "The head and its resume functions" }).locator(".box"),
  ).toHaveCount(2);
  await app.button("Flow graph").click();
  await expect(
    page
      .getByRole("figure", { name: /Basic blocks/ })
      .locator(".edge.range")
      .first(),
  ).toHaveText("exception");
  await app.button("Fields").click();
  await page.getByRole("combobox", { name: "Code object" }).selectOption("1");
  await expect(page.getByRole("row", { name: "co_argcount" }).getByRole("cell")).toHaveText([
    "2",
    "6",
  ]);
});

test("a long listing draws only what is in sight", async ({ app, page }) => {
  await app.open({ source: `def f(x):\n${"    x = g(x)\n".repeat(5000)}    return ~x\n` });
  expect(await page.getByRole("row").count()).toBeLessThan(500);
  await app.region("Original").getByRole("grid").press("End");
  await expect(app.rows("Original", "UNARY_INVERT")).toBeInViewport();
});

test("edited text is verified as it is typed, and runs", async ({ app, page }) => {
  await app.open({ source: "def f():\n    return 7\n", call: "f()", panel: "text" });
  const editor = page.getByRole("textbox", { name: "Assembly text" });
  await editor.getByText("RETURN_CONST").click();
  await page.keyboard.press("Home");
  await page.keyboard.type("UNARY_NEGATIVE\nRETURN_VALUE\n");
  await expect(app.alert).toContainText("stack underflow");
  await expect(editor.locator(".cm-lintRange-error")).toHaveText("UNARY_NEGATIVE");
  await app.run();
  await expect(app.output).toContainText("has faults");
  await editor.getByText("UNARY_NEGATIVE").click();
  await page.keyboard.press("Home");
  await page.keyboard.type("LOAD_CONST 8\n");
  await app.run();
  await expect(app.output.locator("pre")).toHaveText(["→ 7", "→ -8"]);
  await expect(app.output).toContainText("✗ result");
});
