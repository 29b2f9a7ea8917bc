// Each lesson is opened, its question answered, and its claim checked.
import { expect, stateOf, test } from "./explorer.mjs";

const crossing = (app, what) =>
  app.page.getByRole("row", { name: what }).filter({ hasText: /as an argument|in the closure/ });

async function stackAtCall(app, python) {
  await app.rows("Original", "CALL", python).click();
  await expect(app.inspector).toContainText(`${python} docs`);
  return app.inspector.getByRole("figure").first().getByRole("listitem");
}

const slots = (app) =>
  app.page.getByRole("region", { name: "Stack" }).getByRole("figure").getByRole("listitem");

async function stepTo(app, row) {
  await app.run("Step through");
  await row.click();
  await app.button("To row").click();
}

async function meetGoal(app, change) {
  const lesson = app.page.getByRole("region", { name: "Lesson" });
  await expect(lesson.getByRole("img", { name: "not met" })).toHaveCount(1);
  await app.paste(change(await app.sourceText()));
  await app.run();
  await expect(lesson).toContainText("Goal met.");
}

const CLAIMS = {
  "A stack machine": [
    "5",
    async (app) => {
      await app.run("Step through");
      for (let step = 0; step < 3; step++) await app.button("Forward").click();
      const stack = app.page.getByRole("region", { name: "Stack" });
      await expect(stack).toContainText(/RETURN_VALUE.*popped 2, 3/);
      await expect(stack.getByRole("figure").getByRole("listitem")).toHaveText(["5"]);
    },
  ],
  "The value stack": [
    "3",
    async (app) => {
      await expect(
        app.page.getByRole("row", { name: "co_stacksize" }).getByRole("cell").first(),
      ).toHaveText("3");
      await expect(app.rows("Original", /LOAD|BINARY/)).toHaveText([
        /\(a\)/,
        /\(b\)/,
        /\(c\)/,
        /\(\*\)/,
        /\(\+\)/,
      ]);
    },
  ],
  "Calls and NULL": [
    "above the callable",
    async (app) => {
      await expect(app.region("Original")).toHaveCount(3);
      await expect(await stackAtCall(app, "3.10")).toHaveText(["x", "g"]);
      await expect(await stackAtCall(app, "3.12")).toHaveText(["x", "g", /NULL/]);
      await expect(await stackAtCall(app, "3.13")).toHaveText(["x", /NULL/, "g"]);
    },
  ],
  Specialisation: [
    "BINARY_OP_MULTIPLY_INT",
    async (app) => {
      await app.run();
      await app.check("Show counts and specialised instructions");
      await expect(app.rows("Original", "BINARY_OP_MULTIPLY_INT")).toContainText("×100");
    },
  ],
  "Exception tables": [
    "only a NOP",
    async (app) => {
      const onLineTwo = (python) =>
        app
          .rows("Original", "", python)
          .filter({ has: app.page.getByTitle("line 2", { exact: true }) });
      await expect(onLineTwo("3.10")).toHaveText([/SETUP_FINALLY/]);
      await expect(onLineTwo("3.11")).toHaveText([/NOP/]);
    },
  ],
  "Line tables": [
    "no",
    (app) => expect(app.region("Line table")).toContainText(/4:8–9.*2:11–5:5.*negative\): 5 → -2/),
  ],
  "A first split": [
    "x",
    (app) => expect(crossing(app, "").locator("code")).toHaveText(["___stack0", "y", "a"]),
  ],
  "The split as Python": [
    "parameters",
    (app) =>
      expect(app.region("Rewritten")).toContainText("return ___stack0(___stack1, ___stack2 or 0)"),
  ],
  "A branch": [
    "2",
    async (app) => {
      await expect(
        app.region("Rewritten").getByRole("heading", { level: 4, name: "resume" }),
      ).toHaveCount(2);
      await expect(crossing(app, "").locator("code")).toHaveText(["a", "b"]);
    },
  ],
  "with, carried and re-entered": [
    "3",
    async (app) => {
      await app.run();
      await expect(app.output.locator("pre")).toHaveText([
        "enter exit → None",
        `${"enter exit ".repeat(3)}→ None`,
      ]);
      await expect(app.output).toContainText("The cause is re-entering");
      await app.button(/^Options/).click();
      await app.page.getByRole("checkbox", { name: "Re-enter contexts" }).uncheck();
      await app.run();
      await expect(app.output).toContainText("The two runs agree");
    },
  ],
  Cells: [
    "in the closure",
    (app) => expect(crossing(app, "count")).toContainText("in the closure"),
  ],
  Loops: [
    "once",
    async (app) => {
      await app.run();
      await expect(app.output.locator("pre")).toHaveText(["→ 1", "→ 2"]);
    },
  ],
  "Generators and the driver": [
    "in the driver",
    async (app) => {
      await app.button("Python").click();
      await expect(app.region("Rewritten")).toContainText(/def f\(\).*yield/s);
      await app.run();
      await expect(app.output.locator("pre")).toHaveText(["→ [0, 1, 2]", "→ [0, 1, 2]"]);
    },
  ],
  "A real fault: a NULL at the wrong moment": [
    null,
    async (app) => {
      await expect(app.alert).toContainText("the NULL goes below the callable");
      await app.button("Load the fixed code").click();
      await app.run();
      await expect(app.output.locator("pre")).toHaveText(["→ 3", "→ 3"]);
    },
  ],
  "A real fault: offset ÷ 2 is no index": [
    null,
    async (app) => {
      await expect(app.rows("Original", /[A-Z]/).nth(4)).toHaveText(/28POP_TOP/);
      await app.run();
      await expect(app.output).toContainText("✓ exception ✗ traceback lines");
      await expect(app.output.locator("pre")).toHaveText([/line 3/, /line 2/]);
      await app.button("Load the fixed code").click();
      await app.run();
      await expect(app.output).toContainText("The two runs agree");
    },
  ],
  "Scopes and closures": [
    "STORE_DEREF",
    async (app) => {
      await expect(app.rows("Scopes", /total.*cell/)).toBeVisible();
      await expect(app.rows("Original", "STORE_DEREF")).toContainText("total");
      await meetGoal(app, (source) => source.replaceAll("scaled()", "scaled(total)"));
    },
  ],
  "Constant folding": [
    "two",
    async (app) => {
      await expect(app.rows("Before optimisation", /folded/).first()).toBeVisible();
      await expect(app.rows("Original", "(*)")).toHaveCount(2);
      await meetGoal(app, (source) => source.replace("24 * 60", "(24 * 60)"));
    },
  ],
  Comprehensions: [
    "the stack",
    async (app) => {
      await expect(app.rows("Original", "MAKE_FUNCTION", "3.11")).toBeVisible();
      await expect(app.rows("Original", "LOAD_FAST_AND_CLEAR", "3.12")).toBeVisible();
      await app.page.getByRole("combobox", { name: "Version to execute" }).selectOption("3.12");
      await stepTo(app, app.rows("Original", "LIST_APPEND", "3.12"));
      await expect(slots(app).last()).toHaveText("the outer value of x");
    },
  ],
  "A loop against a comprehension": [
    "the comprehension",
    async (app) => {
      await app.run();
      await expect(app.output.locator(".total b")).toHaveText(["815", "518"]);
    },
  ],
  "How a generator suspends": [
    "on its stack",
    async (app) => {
      await stepTo(app, app.rows("Original", "BINARY_OP"));
      await expect(slots(app)).toHaveText(["5", "10"]);
    },
  ],
};

for (const [index, [title, [answer, check]]] of Object.entries(CLAIMS).entries())
  test(title, async ({ app, page }) => {
    const lesson = page.getByRole("region", { name: "Lesson" });
    await app.open();
    await app.choose("Lessons", `${index + 1}. ${title}`);
    await expect.poll(() => stateOf(page.url()).lesson).toBeTruthy();
    await page.reload();
    await expect(lesson).toContainText(`of ${Object.keys(CLAIMS).length}: ${title}`);
    if (answer) {
      await app.button(answer).click();
      await expect(lesson).toContainText("Right.");
    }
    await check(app);
  });

test("a lesson steps the split, wherever the stepper was left", async ({ app, page }) => {
  const program = page.getByRole("combobox", { name: "Program to step through" });
  await app.open({ source: "def f(): graph_break()\nf()\n", python: ["3.12"] });
  await app.run("Step through");
  await program.selectOption("original");
  await app.choose("Lessons", "7. A first split");
  await expect(app.source).toContainText("a * y");
  await app.run("Step through");
  await expect(program).toHaveValue("rewritten");
});
