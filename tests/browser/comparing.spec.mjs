// Two programs side by side, and the files that can be opened.
import { mkdirSync, writeFileSync } from "node:fs";
import { expect, pycView, read, stateOf, test } from "./explorer.mjs";

const LOOP = "def f(xs):\n    out = []\n    for x in xs:\n        out.append(-x)\n    return out\n";
const COMPREHENSION = "def f(xs):\n    return [abs(x) for x in xs]\n";
const second = (page) => page.getByRole("textbox", { name: "Second source" });
const other = (page) => () => stateOf(page.url()).other;

async function openSaved(app, name) {
  writeFileSync(test.info().outputPath(name), await app.download("Save as web page"));
  await app.page.goto(`file://${test.info().outputPath(name)}`);
}

test("a second source has its own breaks, and goes wherever the view goes", async ({
  app,
  page,
}) => {
  await app.open({ source: LOOP });
  await app.button("Compare with…").click();
  await expect(app.group()).toContainText(/identical/i);
  await expect(second(page)).toBeFocused();
  await second(page).fill(COMPREHENSION);
  await expect(app.group()).toContainText(/different/i);
  await page.locator(".editor.second .cm-lineNumbers").getByText("2", { exact: true }).click();
  await expect.poll(other(page)).toMatchObject({ source: COMPREHENSION, lines: [2] });
  expect(stateOf(page.url()).lines).toBeUndefined();

  await test.step("a link and a bug report", async () => {
    expect(Object.keys(stateOf(await app.copiedLink()).other.compiled)).toEqual(["3.13"]);
    await app.button("Copy bug report").click();
    await expect
      .poll(app.clipboard)
      .toMatch(/out\.append.*abs\(x\).*--line 2.*f and f: different/s);
  });
  await test.step("Back, after the comparison is ended, and the draft", async () => {
    await app.button("Stop comparing").click();
    await expect.poll(other(page)).toBeUndefined();
    expect(await page.evaluate(() => Object.values(localStorage).join())).toContain("abs(x)");
    await page.goBack();
    await expect(second(page)).toContainText("abs(x)");
  });
  await test.step("a saved page", async () => {
    await openSaved(app, "compared.html");
    await expect(app.group()).toContainText(/different/i);
    await expect(second(page)).toContainText("abs(x)");
  });
});

test("source beside a .pyc is compiled by that version, and the function is shared", async ({
  app,
  page,
}) => {
  const source = read("tests/programs/samples/small.py", "utf8");
  await app.open({ source, other: pycView("small", "3.12") });
  await expect(app.group("3.12")).toContainText(/identical/i);
  const pickers = page.getByRole("combobox", { name: /function/i });
  await pickers.first().selectOption("<module>");
  await expect(pickers.last()).toHaveValue("<module>");
});

test("two dropped programs are compared, and a log is not compared with one", async ({
  app,
  page,
}) => {
  const pyc = read("build/corpus/small-3.12.pyc");
  await app.open();
  await app.dropAll({ "old.pyc": pyc, "new.pyc": pyc });
  await expect(app.group("3.12")).toContainText(/identical/i);
  await app.dropAll(
    { "run.log": read("tests/fixtures/breaks/break_in_loop-2.14.log") },
    second(page),
  );
  await expect(app.alert).toContainText("run.log is not a program");
});

test("several logs, or a trace's folder, are one run", async ({ app, page }) => {
  const folder = test.info().outputPath("trace");
  await app.open();
  await app.dropAll({
    "b.log": read("tests/fixtures/breaks/inlined_call-2.14.log"),
    "a.log": read("tests/fixtures/breaks/break_in_loop-2.14.log"),
  });
  await expect.poll(() => stateOf(page.url()).log).toMatch(/^\fa\.log\n.*\n\fb\.log\n/s);
  mkdirSync(folder, { recursive: true });
  writeFileSync(`${folder}/rank_0.log`, read("tests/fixtures/breaks/break_in_helper-2.14.trace"));
  writeFileSync(`${folder}/rank_1.log`, read("tests/fixtures/breaks/break_in_helper-2.14.trace"));
  writeFileSync(`${folder}/.hidden`, "x");
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: [folder], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"])
    await session.send("Input.dispatchDragEvent", { type, x: 700, y: 400, data });
  await expect.poll(() => stateOf(page.url()).file).toBe("trace");
  expect(stateOf(page.url()).log.match(/\f.*/g)).toEqual([
    "\ftrace/rank_0.log",
    "\ftrace/rank_1.log",
  ]);
});

test("bare marshalled code opens once a version is chosen", async ({ app, page }) => {
  await app.open();
  await app.drop("payload", read("build/corpus/small-3.12.pyc").subarray(16));
  await expect(app.alert).toContainText(/verifies under Python.*3\.12.*Read it as/);
  await page.getByRole("combobox", { name: "Read it as" }).selectOption("3.12");
  await expect(app.region("Rewritten", "3.12")).toContainText("torch_dynamo_resume_in_inner");
  await page.reload();
  await expect(app.region("Rewritten", "3.12")).toContainText("torch_dynamo_resume_in_inner");
});

test("a saved page keeps a version's syntax error, and a warning about its code", async ({
  app,
}) => {
  const compiled = { 3.13: read("build/corpus/small-3.13.pyc", "base64") };
  await app.open({ source: "def f[T](): ...\n", python: ["3.11", "3.13"], compiled });
  await openSaved(app, "flawed.html");
  await expect(app.group("3.11")).toContainText("SyntaxError");
  await expect(app.group("3.13")).toContainText("is not what the source compiles to");
  await app.page.getByRole("checkbox", { name: "3.11" }).uncheck();
  await expect(app.group("3.11")).toHaveCount(0);
});
