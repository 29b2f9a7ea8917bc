// Each lesson is opened, its question answered, and its claim checked.
import { expect, stateOf, test } from "./explorer.mjs";

const crossing = (app, what) =>
  app.page.getByRole("row", { name: what }).filter({ hasText: /as an argument|in the closure/ });

async function stackAtCall(app, python) {
  await app.rows("Original", "CALL", python).click();
  await expect(app.inspector).toContainText(`${python} docs`);
  return app.inspector.getByRole("figure").first().getByRole("listitem");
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
