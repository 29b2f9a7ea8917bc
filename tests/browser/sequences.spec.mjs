// Sequences of actions that went wrong in release 1.1.0. tests/page generates many more.
import { randomBytes } from "node:crypto";
import { expect, pycView, read, stateOf, test } from "./explorer.mjs";

const WORK = `def work(items, log):
    total = 0
    for x in items:
        y = abs(x) + abs(total)
        log.append(y)
        total += y
    try:
        r = 10 / total
    except ZeroDivisionError as e:
        log.append(str(e))
        r = -1
    finally:
        log.append(len(log))
    return r
`;

const number = (page, line) =>
  page.locator(".editor .cm-lineNumbers").getByText(String(line), { exact: true });
const dots = (page) => page.locator(".editor .cm-lineNumbers .has-break");
const inAddress = (page, key) => () => page.url().includes("#v1.") && stateOf(page.url())[key];
const withoutPython = (page) => page.route("**/pyodide/**", (route) => route.abort());
const stored = (page) => page.evaluate(() => Object.values(localStorage).join());

async function typeAt(app, words, ...keys) {
  await app.source.locator(".cm-line", { hasText: words }).first().click();
  for (const key of keys) await app.page.keyboard.press(key);
}

async function write(app, text) {
  await app.source.press("ControlOrMeta+End");
  await app.page.keyboard.type(text);
  await expect.poll(() => stored(app.page)).toContain(text);
}

test("joining lines and undoing leaves each break where it was", async ({ app, page }) => {
  await app.open({ source: WORK, lines: [4] });
  await typeAt(app, "y = abs", "End", "Delete", "ControlOrMeta+z");
  await expect(dots(page)).toHaveText(["4"]);
  await number(page, 5).click();
  await typeAt(app, "y = abs", "End", "Delete", "ControlOrMeta+z");
  await expect(dots(page)).toHaveText(["4", "5"]);
  await expect.poll(inAddress(page, "lines")).toEqual([4, 5]);
});

test("typing after Back keeps the newer draft", async ({ app, page }) => {
  await withoutPython(page);
  await app.open({ source: WORK });
  await write(app, "first = 1;");
  await number(page, 4).click();
  await write(app, "newer = 2");
  await expect.poll(inAddress(page, "source")).toContain("newer");
  await page.goBack();
  await expect(app.source).not.toContainText("newer");
  await write(app, "other = 3");
  expect(await stored(page)).toContain("newer = 2");
});

test("a double click deletes one draft, and all that are deleted come back", async ({
  app,
  page,
}) => {
  await withoutPython(page);
  for (const name of ["one", "two", "three"]) {
    await app.open({ source: "#", file: name });
    await expect(app.source).toHaveText("#");
    await write(app, `${name} = 1`);
  }
  await app.button("File").click();
  await app.button("Delete the draft three").dblclick();
  await expect(page.locator(".draft code")).toHaveText(["two", "one"]);
  await app.button("Delete the draft two").click();
  await app.button(/^Bring them back/).click();
  await app.button("File").click();
  await expect(page.locator(".draft")).toHaveCount(3);
});

test("edited assembly outlasts an edit of the source and more assembly", async ({ app, page }) => {
  const editor = page.getByRole("textbox", { name: "Assembly text" });
  async function addLine(text) {
    await editor.getByText("RETURN_CONST").click();
    await page.keyboard.press("Home");
    await page.keyboard.type(`${text}\n`);
    await expect.poll(() => stored(page)).toContain(text);
  }
  await app.open({ source: "def f():\n    return 7\n", panel: "text" });
  await addLine("NOP # first");
  await typeAt(app, "def f", "Home", "Enter");
  await expect(editor).not.toContainText("first");
  await addLine("NOP # second");
  expect(await stored(page)).toContain("# first");
  await app.button("Use it for this code").click();
  await expect(editor).toContainText("first");
  await expect.poll(inAddress(page, "assembly")).toHaveLength(2);
});

test("a run on one version does not stand under another", async ({ app, page }) => {
  await app.open({ source: "import sys\nprint(sys.version[:4])\n", python: ["3.10", "3.14"] });
  await app.run();
  await expect(app.output).toContainText("3.10");
  await page.getByRole("combobox", { name: "Version to execute" }).selectOption("3.14");
  await expect(app.output).toContainText("Out of date");
});

test("typing in a chosen method does not scroll to its def", async ({ app, page }) => {
  const filler = (name) => `        ${name} = 1\n`.repeat(60);
  const source = `class A:\n    def a(self):\n${filler("x")}    def b(self):\n${filler("y")}        return y`;
  const scroller = page.locator(".editor .cm-scroller");
  await app.open({ source });
  await page.getByRole("combobox", { name: "Function" }).selectOption("A.b");
  await expect(app.source.getByText("def b")).toBeInViewport();
  await expect(number(page, 68)).toBeInViewport();
  await app.source.press("ControlOrMeta+End");
  await page.keyboard.type(" +");
  await expect(app.alert).toContainText("SyntaxError");
  const top = await scroller.evaluate((one) => one.scrollTop);
  await page.keyboard.type(" 1");
  await expect(app.alert).toHaveCount(0);
  expect(await scroller.evaluate((one) => one.scrollTop)).toBeGreaterThan(top - 30);
});

test("dots follow the clicks under a syntax error, and only the first button sets one", async ({
  app,
  page,
}) => {
  await app.open({ source: `${WORK}def g():\n    graph_break()\n`, lines: [5] });
  await app.source.press("ControlOrMeta+End");
  await page.keyboard.type("(");
  await expect(app.alert).toContainText("SyntaxError");
  await expect(dots(page)).toHaveText(["5", "16"]);
  for (const line of [16, 5, 10]) await number(page, line).click();
  await number(page, 4).click({ button: "right" });
  await expect(dots(page)).toHaveText(["10"]);
  await expect(page.locator(".cm-lineNumbers .has-off-marker")).toHaveText(["16"]);
  await app.source.press("ControlOrMeta+End");
  await page.keyboard.press("Backspace");
  await expect(app.region("Rewritten").getByRole("heading", { level: 4 })).toHaveText([
    "work",
    /at_10$/,
  ]);
});

test("the chosen lambda stays chosen", async ({ app, page }) => {
  const source = "a = lambda: first\nb = lambda: second\n";
  await app.open({ source, function: "<lambda>#2" });
  await typeAt(app, "first", "Home");
  await page.keyboard.type("c = lambda: above\n");
  await expect(page.getByRole("combobox", { name: "Function" })).toHaveValue("<lambda>#3");
  await typeAt(app, "second", "Home");
  await page.keyboard.type("d = lambda: beside; ");
  await expect(page.getByRole("combobox", { name: "Function" })).toHaveValue("<lambda>#4");
  await expect(app.region("Original")).toContainText("second");
});

test("a .pyc is not typed over, and Back returns to it after a paste", async ({ app, page }) => {
  await app.open(pycView("small", "3.12"));
  await app.source.click();
  await page.keyboard.press("Space");
  await expect(app.source).toHaveText("A .pyc file has no source.");
  await app.paste("x = 1");
  await expect.poll(inAddress(page, "source")).toBe("x = 1");
  await page.goBack();
  await expect(app.region("Original", "3.12")).toBeVisible();
});

test("the last keys in a large source outlast a reload, and its deleted draft stays so", async ({
  app,
  page,
}) => {
  const noise = randomBytes(1_000_000)
    .toString("base64")
    .replace(/.{100}/g, "#$&\n");
  await app.open();
  await app.drop("large.py", `#${noise.replace(/[^\n]*$/, "")}`);
  await expect.poll(() => page.url()).toContain("#draft.");
  await app.source.press("ControlOrMeta+Home");
  await page.keyboard.type("last = 1");
  await page.reload();
  await expect(app.source).toContainText("last = 1");
  await app.choose("File", "Delete the draft large.py");
  await page.keyboard.press("Escape");
  await app.button("Fields").click();
  await expect.poll(() => page.evaluate(() => JSON.stringify(history.state))).toContain("fields");
  expect(await stored(page)).not.toContain("large.py");
});

async function openFarSelection(app) {
  const source = `def f():\n${"    x = 1\n".repeat(200)}    return far\n`;
  await app.open({ source, function: "f", selection: { span: [202, 202, 11, 14] } });
}

test("a link's selection is brought into sight", async ({ app }) => {
  await openFarSelection(app);
  await expect(app.source.getByText("far")).toBeInViewport();
  await expect(app.rows("Original", "far")).toBeInViewport();
});

test("a link's selection is drawn in a browser that is late to draw", async ({ app, page }) => {
  // CodeMirror ignores scrolling until it has been told that it is in sight.
  await page.addInitScript(() => {
    IntersectionObserver.prototype.observe = () => {};
    const [requestFrame, waiting] = [requestAnimationFrame, []];
    window.requestAnimationFrame = (draw) => waiting.push(draw);
    window.startDrawing = () => {
      window.requestAnimationFrame = requestFrame;
      for (const draw of waiting) requestFrame(draw);
    };
  });
  await openFarSelection(app);
  await page.evaluate(() => window.startDrawing());
  await expect(app.source.getByText("far")).toBeInViewport();
});

test("without Python, a download is refused and the carried code stays", async ({ app, page }) => {
  await withoutPython(page);
  await page.goto(app.host.url + read("tests/fixtures/v1.1/link.url", "utf8").trim());
  await expect(app.group("3.12")).toContainText("torch_dynamo_resume");
  await app.choose("File", "Rewritten .pyc");
  await expect(app.alert).toContainText(/Nothing was saved.*could not be loaded/);
  await expect(app.group("3.12")).not.toContainText("Out of date");
  expect(Object.keys(stateOf(page.url()).compiled)).toEqual(["3.12", "3.13"]);
});
