import { expect, pythons, test } from "./explorer.mjs";

const RAISES = `def f(x):
    with open("/dev/null"):
        print("before", {"a", "b", "c"}, max(x, graph_break() or 0))
        try:
            return 1 / x
        except ZeroDivisionError:
            raise KeyError(x)
`;

const status = (app) => app.output.getByRole("status");
const sides = (app) => app.output.locator(".sides pre");

for (const python of pythons)
  test(`both programs run and can be stepped through on ${python}`, async ({ app, page }) => {
    const stack = page.getByRole("region", { name: "Stack" });
    await app.open({ source: RAISES, python: [python], call: "f(0)" });
    await app.run("Step through");
    await expect(status(app)).toHaveText(
      "The two runs agree. ✓ output ✓ result ✓ exception ✓ traceback lines",
    );
    await expect(sides(app)).toHaveText([
      /^before.*ZeroDivisionError.*While that was handled.*line 7, in f\s+KeyError: 0/s,
      /line 7, in torch_dynamo_resume_in_f_at_3\s+KeyError: 0/,
    ]);
    await app.button("Next hand-over").click();
    await expect(stack).toContainText(
      /f › torch_dynamo_resume_in_f_at_3.*Hand-over.*___stack\d = 'before'/,
    );
    await expect(app.output.locator(".so-far")).toHaveText("");
    const told = await app.button("Forward").evaluate(async (forward) => {
      const range = document.querySelector("input[type=range]");
      const texts = [];
      for (let left = range.max - range.value; left > 0; left--) {
        forward.click();
        await new Promise((resolve) => setTimeout(resolve));
        texts.push(document.querySelector(".stack-pane").textContent);
      }
      return texts;
    });
    expect(told.join()).toMatch(
      /popped (NULL, )?<function max>.* raised, and the stack is unwound.*handling ZeroDivisionError/,
    );
    await page.keyboard.press("Shift+N");
    await expect(stack).toHaveText(told.at(-2));
    await expect(app.output.locator(".so-far")).toContainText("before");
    await expect(app.region("Rewritten").getByRole("row", { selected: true })).toBeInViewport();
  });

test("a yield suspends, and a run that is stopped keeps its steps", async ({ app, page }) => {
  const stack = page.getByRole("region", { name: "Stack" });
  await app.open({ source: "def f():\n    yield {1}\n    while True: pass\nlist(f())\n" });
  await page.getByRole("combobox", { name: "Time limit" }).selectOption("2");
  await app.run("Step through");
  await expect(page.locator(".step-controls")).toContainText(/of \d{3,}/);
  await app.rows("Rewritten", "YIELD_VALUE").click();
  await app.button("To row").click();
  await expect(stack).toContainText(/suspends the frame.*\{1\}/);
  await app.button("Next step in this frame").click();
  await expect(stack).toContainText("was suspended, and goes on");
});

test("Stop, the limits and a crash leave the page usable", async ({ app, page }) => {
  const call = page.getByRole("textbox", { name: "Call" });
  await app.open({
    source: "def spin():\n    for n in range(600): print(n)\n    while True: pass\n",
    call: "spin()",
  });
  await app.button("Run").click();
  await expect(sides(app)).toHaveText([/598\s+599/, /598\s+599/]);
  await app.button("Stop").click();
  await expect(app.output).toContainText("Stopped.");
  await page.getByRole("combobox", { name: "Time limit" }).selectOption("2");
  for (const [expression, words] of [
    ["spin()", "time limit of 2 s"],
    ["print('x' * 2**20)", "limit of 1 MB"],
    ["__import__('os').abort()", "The interpreter crashed"],
    ["__import__('torch')", "The module “torch” is not available here"],
    ["__import__('warnings').warn('careful')", "UserWarning: careful"],
    ["(lambda g: g(g))(lambda g: g(g))", /RecursionError/],
    ["(a := __import__('asyncio')).run(a.sleep(0))", "asyncio.run cannot work here"],
    ["print('x' * (2**20 - 1))", "The two runs agree"],
  ]) {
    await call.fill(expression);
    await app.run();
    await expect(app.output).toContainText(words);
  }
});

test("the verdict says when the break was not reached, and when the original varies", async ({
  app,
  page,
}) => {
  const source = `import random, time
class Thing: pass
def f(what):
    things = [Thing() for _ in range(9)]
    graph_break()
    return eval(what)
`;
  await app.open({ source });
  for (const [call, words] of [
    ["", "The break was not reached."],
    ["f('time.time(), time.perf_counter(), random.random(), Thing()')", /agree.*same simulated/],
    ["f('id(things[0]), id(f.__code__)')", /varies by itself/],
  ]) {
    await page.getByRole("textbox", { name: "Call" }).fill(call);
    await app.run();
    await expect(status(app)).toContainText(words);
  }
});

test("a difference is a difference, and its cause is named", async ({ app }) => {
  const noisy = "class Noisy:\n    def __del__(self): print('freed')\n";
  for (const [body, words] of [
    [
      "return f'next block at {hex(len(__import__(\"sys\")._getframe().f_code.co_name))}'",
      /differ.*adds a frame/,
    ],
    ["del x\n    print('after')", /differ.*late freeing/],
  ]) {
    await app.open({
      source: `${noisy}def f():\n    x = Noisy()\n    graph_break()\n    ${body}\n`,
      call: "f()",
    });
    await expect(app.source).toContainText(body.split("\n")[0]);
    await app.run();
    await expect(status(app)).toContainText(words);
  }
});

test("input() gets a box, and Ctrl+Enter runs from a listing", async ({ app, page }) => {
  await app.open({ source: "def f():\n    return input('name? ') * 2\n", call: "f()" });
  await app.rows("Original", "BINARY_OP").click();
  await page.keyboard.press("ControlOrMeta+Enter");
  await page.getByRole("textbox", { name: "Input" }).fill("é");
  await page.keyboard.press("Enter");
  await expect(sides(app)).toHaveText([/name\? é\s+→ 'éé'/, /name\? é\s+→ 'éé'/]);
  await expect(app.region("Rewritten")).not.toContainText("torch_dynamo_resume");
});
