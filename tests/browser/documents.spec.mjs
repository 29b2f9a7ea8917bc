// Nothing stale is shown as current, no text is lost, and a break stays with its statement.
import { randomBytes } from "node:crypto";
import { expect, hashOf, read, stateOf, test, testAfresh } from "./explorer.mjs";

const PROGRAM = "def f(x):\n    a = abs(x)\n    b = str(a)\n    return b\nprint(f(-1))\n";
const headings = (app) => app.region("Rewritten").getByRole("heading", { level: 4 });
const notices = (app) => app.page.locator(".notices");
const expectBreakOn = (app, line) =>
  expect(headings(app)).toHaveText(["f", `torch_dynamo_resume_in_f_at_${line}`]);

async function typeAt(app, words, ...keys) {
  await app.source.locator(".cm-line", { hasText: words }).click();
  for (const key of keys) await app.page.keyboard.press(key);
}

test("a run belongs to the view that made it", async ({ app, page }) => {
  await app.open({ source: PROGRAM, lines: [2] });
  await app.run("Step through");
  await expect(app.output).toContainText("The two runs agree");
  await app.source.press("ControlOrMeta+End");
  await page.keyboard.type("1/0");
  await expect(app.output.getByRole("status")).toContainText("Out of date");
  await expect(app.button("Forward")).toHaveCount(0);
  await app.choose("Lessons", /^1\./);
  await expect(app.output).toContainText("Nothing runs until you ask");
});

test("an outcome that is out of date says so, and steers nothing", async ({ app, page }) => {
  await app.open({ source: "def f():\n    graph_break()\n", python: ["3.10", "3.14"] });
  await expect(app.region("Original")).toHaveCount(2);
  await app.paste("def g[T](y): ...");
  await expect(app.group("3.10")).toContainText("Out of date");
  await expect(page.getByRole("combobox", { name: "Function" })).not.toContainText("f (line");
  await expect(page.locator(".cm-gutterElement.has-break, tr.differs")).toHaveCount(0);
});

test("edited assembly is for one function of one program", async ({ app, page }) => {
  await app.open({ source: "def f():\n    return 7\ndef g():\n    return 8\n", panel: "text" });
  const editor = page.getByRole("textbox", { name: "Assembly text" });
  await editor.press("ControlOrMeta+z");
  await editor.getByText("RETURN_CONST").click();
  await page.keyboard.press("Home");
  await page.keyboard.type("NOP\n");
  await expect(app.region("Rewritten")).toContainText("NOP");
  await page.getByRole("combobox", { name: "Function" }).selectOption("g");
  await expect(app.group()).toContainText("The edited text of f is left out");
  await app.paste("def f():\n    return 9\n");
  await expect(app.group()).toContainText("was written for other code");
  await expect(app.region("Rewritten")).toHaveCount(0);
});

test("a notice goes with its cause", async ({ app }) => {
  await app.open({ source: PROGRAM });
  await app.rows("Original", "RETURN_VALUE").locator(".dot").click();
  await expect(app.alert).toContainText("No break can go");
  await app.paste("x = 1");
  await expect(app.alert).toHaveCount(0);
});

test("undo stays within a document", async ({ app, page }) => {
  await app.open();
  await app.paste("mine = 1");
  await expect.poll(() => page.url().includes("#") && stateOf(page.url()).source).toBe("mine = 1");
  await page.reload();
  await expect(app.source).toHaveText("mine = 1");
  await app.source.press("ControlOrMeta+z");
  await expect(app.source).toHaveText("mine = 1");
  await app.open({ source: "theirs = 2" });
  await expect(app.source).toHaveText("theirs = 2");
  await app.source.press("ControlOrMeta+z");
  await expect(app.source).toHaveText("theirs = 2");
});

test("two tabs keep their own work, and drafts can be told apart and deleted", async ({
  app,
  page,
}) => {
  await app.open();
  await app.paste("first = 1");
  await expect.poll(() => page.url().includes("#") && stateOf(page.url()).source).toBe("first = 1");
  const other = await page.context().newPage();
  await other.goto(app.host.url);
  await other.getByRole("textbox", { name: "Source" }).fill("second = 2");
  await app.source.press("End");
  await page.keyboard.type("0");
  await app.button("File").click();
  await expect(page.locator(".draft code")).toHaveText([/first = 10|second/, /first = 10|second/]);
  await app.button("Delete the draft second = 2").click();
  await expect(page.locator(".draft code")).toHaveText(["first = 10"]);
  await other.close();
});

test("Back and an edit make no other draft", async ({ app, page }) => {
  await app.open({ source: PROGRAM });
  for (let round = 0; round < 3; round++) {
    await page.locator(".editor .cm-lineNumbers").getByText("2", { exact: true }).click();
    await expect.poll(() => stateOf(page.url()).lines).toEqual([2]);
    await page.goBack();
    await expect(headings(app)).toHaveCount(0);
    await typeAt(app, "print", "End", "#");
  }
  await app.button("File").click();
  await expect(page.locator(".draft")).toHaveCount(1);
});

test("a document too large for a link survives a reload", async ({ app, page }) => {
  const noise = randomBytes(1_000_000)
    .toString("base64")
    .replace(/.{100}/g, "$&\n");
  await app.open();
  await app.paste("old = 1");
  await app.drop("big.log", `${read("build/corpus/templates-3.10.log")}\n${noise}`);
  await expect.poll(() => page.url()).toContain("#draft.");
  await expect
    .poll(() => page.evaluate(() => Object.values(localStorage).join()))
    .toContain("big.log");
  await page.reload();
  await expect(app.region("Original", "3.10")).toContainText("MAKE_FUNCTION");
});

testAfresh(
  "a cached redirect does not break the address, and an old one is mended",
  async ({ app, page }) => {
    await app.open();
    await page.waitForFunction(() => navigator.serviceWorker.controller);
    const isRedirected = () => page.evaluate(async () => (await caches.match("./"))?.redirected);
    // As release 1.0.0 left it.
    app.host.redirects.set("/", "?open=x.py");
    await page.evaluate(async () => {
      const name = (await caches.keys()).find(
        (one) => /\/ \w+$/.test(one) && !one.endsWith("runtimes"),
      );
      await (await caches.open(name)).put("./", await fetch("./", { method: "POST" }));
    });
    expect(await isRedirected()).toBe(true);
    app.host.overrides.set(
      "/service-worker.js",
      read("build/site/service-worker.js", "utf8").replace(/"id":"\w+"/, '"id":"second"'),
    );
    await page.evaluate(async () => (await navigator.serviceWorker.ready).update().then(() => {}));
    await expect.poll(isRedirected).toBe(false);
    await page.reload();
    await expect(app.region("Original")).toBeVisible();
  },
);

test("a break stays with its statement, or goes with a notice", async ({ app, page }) => {
  await app.open({ source: PROGRAM, lines: [2] });
  await expectBreakOn(app, 2);
  await typeAt(app, "a = abs", "Home");
  await page.keyboard.type("z = 0");
  await page.keyboard.press("Enter");
  await expect.poll(() => stateOf(page.url()).lines).toEqual([3]);
  await app.paste(PROGRAM.replace("    a =", "    y = 0\n    z = 0\n    a ="));
  await expectBreakOn(app, 4);
  await typeAt(app, "z = 0", "Alt+ArrowDown");
  await expectBreakOn(app, 3);
  await typeAt(app, "a = abs", "Alt+ArrowDown");
  await expectBreakOn(app, 4);
  await page.waitForTimeout(600); // so that the next edit is a step of its own to undo
  await page.keyboard.press("ControlOrMeta+Shift+k");
  await expect(notices(app)).toContainText("went with its statement");
  await expect(headings(app)).toHaveCount(0);
  await page.keyboard.press("ControlOrMeta+z");
  await expectBreakOn(app, 4);
  await app.paste("def other():\n    a = abs(x)\n");
  await expect(notices(app)).toContainText("went with its statement");
});

test("an instruction's break and a switched-off marker keep their places", async ({
  app,
  page,
}) => {
  await app.open({
    source: "def f(x):\n    g(x)\n    g(graph_break(), graph_break())\n",
    unfolded: true,
  });
  await app.rows("Original", "CALL 0").first().locator(".dot").click();
  await expect(headings(app)).toHaveCount(2);
  await app.rows("Original", "CALL 1").locator(".dot").click();
  await expect(headings(app)).toHaveText(["f", /at_2$/, /at_3$/]);
  await typeAt(app, "def f", "End", "Enter");
  await page.keyboard.type("g(x)");
  await expect(headings(app)).toHaveText(["f", /at_3$/, /at_4$/]);
});

test("a break in top-level code is offered a function", async ({ app }) => {
  await app.open({ source: 'import sys\nx = """a\nb"""\ngraph_break()\nprint(repr(x))\n' });
  await app.button("Wrap it in a function").click();
  await expect(headings(app)).toHaveText(["main", /resume_in_main/]);
  await app.run();
  await expect(app.output.locator("pre")).toHaveText(["'a\\nb'", "'a\\nb'"]);
});

test("links as prose and mail leave them, and files by their contents", async ({ app, page }) => {
  for (const [nth, spoil] of [
    (hash) => `${hash}.`,
    (hash) => `${hash})`,
    (hash) => hash.replace(/.{20}/g, "$&%0A%3E%20"),
  ].entries()) {
    await page.goto(app.host.url + spoil(hashOf({ source: `number = ${nth}` })));
    await expect(app.source).toHaveText(`number = ${nth}`);
  }
  await app.drop("script", "def f(x): return ~x\n");
  await expect(app.region("Original")).toContainText("UNARY_INVERT");
  await app.drop("picture.png", read("docs/screenshot.png"));
  await expect(app.alert).toContainText("picture.png could not be opened");
});

testAfresh("offline, a version that is missing says so", async ({ app }) => {
  await app.open();
  await app.page.waitForFunction(() => navigator.serviceWorker.controller);
  app.host.stop();
  await app.paste("x = 1");
  await app.check("3.10");
  await expect(app.alert.last()).toContainText("you are offline");
});

test("carried code shows before Python, is labelled, and is not what runs", async ({
  app,
  page,
}) => {
  await app.open({ source: PROGRAM, lines: [2] });
  const link = await app.copiedLink();
  await page.goto("about:blank");
  await page.route("**/pyodide/**", (route) => route.abort());
  await page.goto(link);
  await expectBreakOn(app, 2);
  await expect(app.group()).toContainText("has not been checked against the source");
  await page.unroute("**/pyodide/**");
  await page.goto("about:blank");
  await app.open({ ...stateOf(link), source: "print('own')\n", lines: [] });
  await expect(app.alert).toContainText("is not what the source compiles to");
  await app.run();
  await expect(app.output.locator("pre")).toHaveText(["own"]);
});
