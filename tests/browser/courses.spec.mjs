// A teacher writes a course in the page and hands it out, and a student takes it.
import { readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import AxeBuilder from "@axe-core/playwright";
import { expect, hashOf, read, stateOf, test } from "./explorer.mjs";

const COURSE = read("tests/fixtures/courses/format-1.md", "utf8");

const lessonOf = (page) => page.getByRole("region", { name: "Lesson" });
const textOf = (page) => page.getByRole("textbox", { name: "Course text" });
const lineNumber = (page, line) =>
  page.locator(".editor .cm-lineNumbers").getByText(String(line), { exact: true });

async function download(app, menu, item) {
  const [file] = await Promise.all([app.page.waitForEvent("download"), app.choose(menu, item)]);
  return readFileSync(await file.path());
}

async function expectAccessible(page) {
  const { violations } = await new AxeBuilder({ page }).analyze();
  expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
}

test("a dropped course is taken, and the page checks its goals", async ({ app, page }) => {
  const lesson = lessonOf(page);
  await app.open();
  await app.drop("course.md", COURSE);
  await expect(lesson).toContainText(/Lesson 1 of 3: Adding.*Bytecode in three lessons/);
  await expect(lesson).not.toContainText("pushes their sum");
  await app.button("23").click();
  await expect(lesson).toContainText(/No: 5\..*so for strings.*pushes their sum/s);

  await app.button("Next lesson").click();
  await expect(app.source).toContainText("b = a * 2");
  await lineNumber(page, 3).click();
  await expect(app.region("Rewritten")).toBeVisible();
  await expect(lesson).toContainText("Not yet.");
  await lineNumber(page, 3).click();
  await lineNumber(page, 2).click();
  await expect(lesson).toContainText(/Goal met\..*are dead/s);
  await expectAccessible(page);

  await app.button("Next lesson").click();
  await page.getByRole("textbox", { name: "Assembly text" }).getByText("'old'").waitFor();
  await app.run();
  await expect(lesson).toContainText("Not yet.");
  await page.getByRole("textbox", { name: "Call" }).fill("print('new')");
  await app.run();
  await expect(lesson).toContainText("Press Run, with the call f(), to check.");
  await page.getByRole("textbox", { name: "Call" }).fill("f()");
  await page.getByText("LOAD_CONST 'old'", { exact: true }).click();
  await page.keyboard.press("End");
  for (const _ of "old'") await page.keyboard.press("Backspace");
  await page.keyboard.type("new'");
  await app.run();
  await expect(lesson).toContainText(/Goal met\..*no longer says/s);
});

test("a course from a link shows its HTML as text, and names its problems", async ({
  app,
  page,
}) => {
  const markup = "<img src=x onerror=alert(1)>";
  const image = `![picture](${app.host.url}tracked.png)`;
  const course = `# T\n\n## One\n\n${markup} ${image}\n\n\`\`\`python\nprint(1)\n\`\`\`\n\n## Two\n`;
  await app.open({ course });
  await expect(lessonOf(page)).toContainText(`${markup} [image: picture]`);
  await expect(app.source).toHaveText("print(1)");
  await expect(app.alert).toContainText("Line 11: This lesson has no source.");
  await expect(app.button("Clear the results")).toHaveCount(0);
  expect(app.host.requests).not.toContain("/tracked.png");
});

test("a course is written in the page, is never lost, and goes out as a link", async ({
  app,
  page,
}) => {
  await app.open({ source: "def f(x):\n    return -x\n", call: "f(1)", lines: [2] });
  await app.choose("Lessons", "Add this view as a lesson");
  await expect(textOf(page)).toBeFocused();
  await page.keyboard.type("Negating");
  await app.button("Add a question").click();
  await page.keyboard.type("what is its sign?");
  await app.button("Preview").click();
  await expect(lessonOf(page)).toContainText(/Negating.*Predict: what is its sign\?/);
  await textOf(page).press("ControlOrMeta+End");
  await page.keyboard.type("\n## Unfinished");
  await expect(app.alert).toContainText(/Line \d+: This lesson has no source/);
  await expect(lessonOf(page)).toContainText("Lesson 1 of 2");
  await expectAccessible(page);

  const second = await page.context().newPage();
  await second.goto(app.host.url);
  await second.getByRole("button", { name: "Lessons", exact: true }).click();
  await second.getByRole("button", { name: "Write a course…" }).click();
  await textOf(second).press("ControlOrMeta+End");
  await second.keyboard.type(" elsewhere");
  await expect(textOf(page)).toContainText("Unfinished elsewhere");
  await second.close();

  await textOf(page).press("ControlOrMeta+End");
  await page.keyboard.type("!");
  await page.reload();
  await textOf(page).press("ControlOrMeta+End");
  await expect(textOf(page)).toContainText("Unfinished elsewhere!");
  await app.choose("More", "Delete this course");
  await app.button("Bring it back").click();
  await app.button("Copy the course's link").click();
  await page.getByText("Link copied.").waitFor();
  const link = await app.clipboard();
  expect(stateOf(link).course).toContain("Unfinished elsewhere!");
  await app.button("Close the course's text").click();
  await page.goto(link);
  await expect(lessonOf(page)).toContainText("Lesson 1 of 2: Negating");
  await expect(app.region("Rewritten")).toContainText("torch_dynamo_resume_in_f_at_2");
});

test("a browser that will not keep a course says so", async ({ app, page }) => {
  await page.addInitScript(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException("", "QuotaExceededError");
    };
  });
  await app.open();
  await app.choose("Lessons", "Add this view as a lesson");
  await expect(app.alert).toContainText("would not keep this course");
  expect(String(await download(app, "More", "Save as Markdown"))).toContain("## Lesson 1");
  await app.choose("More", "Delete this course"); // or leaving the page would ask first
});

async function openOffline(app, file, path) {
  writeFileSync(path, file);
  await app.page.goto(pathToFileURL(path).href);
  app.host.requests.length = 0;
}

test("a saved page holds a course and the recording of a run", async ({ app, page }) => {
  await app.open({ course: COURSE });
  await app.button("5").click();
  await app.run();
  await openOffline(app, await app.download("Save as web page"), test.info().outputPath("a.html"));
  await app.run("Step through");
  await expect(app.output).toContainText(/This is a recording.*→ 5/);
  await app.button("Forward").click();
  await expect(page.getByRole("region", { name: "Stack" })).toContainText(/BINARY_OP.*32stack/);
  await page.getByRole("textbox", { name: "Call" }).fill("f(1, 1)");
  await app.run();
  await expect(app.alert).toContainText("no recording of this code and this call");

  await app.button("Lessons").click();
  await expect(page.locator(".menu button")).toHaveText([/Adding/, /crosses/, /assembly/]);
  await app.button("2. What crosses").click();
  await expect(app.source).toContainText("b = a * 2");
  await lineNumber(page, 2).click();
  await expect(lessonOf(page)).toContainText("Goal met.");
  expect(app.host.requests).toEqual([]);
});

test("every lesson is recorded in a page, with its counts and its stages", async ({ app }) => {
  const lesson = (title, settings) =>
    `## ${title}\n\`\`\`python\ndef f(): return 7\n\`\`\`\n\`\`\`settings\n${settings}\n\`\`\`\n`;
  await app.open({
    course: `# C\n${lesson("A", "panel: compiler")}${lesson("B", "call: f() + 1")}`,
  });
  const file = await download(app, "Lessons", "Record every lesson in a web page");
  await openOffline(app, file, test.info().outputPath("a.html"));
  await expect(app.region("Tokens")).toContainText("return");
  await app.button("Next lesson").click();
  await app.run();
  await expect(app.output.locator("pre")).toHaveText("→ 8");
  await app.check("Show counts");
  await expect(app.rows("Original", "RETURN_CONST")).toContainText("×1");
});

for (const [name, width, height, query] of [
  ["an embed", 960, 540, "?embed"],
  ["a small embed", 700, 450, "?embed"],
  ["a phone", 390, 760, ""],
])
  test(`in ${name}, the stepper's buttons, the stack and the listing are in sight`, async ({
    app,
    page,
  }) => {
    const source = "def f(x):\n    return max(x, graph_break() or 0)\n";
    await page.setViewportSize({ width, height });
    await page.goto(app.host.url + query + hashOf({ source, call: "f(1)", lesson: "python" }));
    await app.run("Step through");
    await app.button("Next hand-over").click();
    await app.button("Back").click();
    const stack = page.getByRole("region", { name: "Stack" });
    for (const part of [app.button("Forward"), stack.getByRole("listitem").first()])
      await expect(part).toBeInViewport({ ratio: 0.9 });
    await expect(app.region("Rewritten").getByRole("row", { selected: true })).toBeInViewport();
  });
