import { readFileSync } from "node:fs";
import { expect, pythons, test } from "./explorer.mjs";

const RAISES = `def f(x):
    with open("/dev/null"):
        print("before", {"a", "b", "c"}, max(x, graph_break() or 0))
        try:
            return 1 / x
        except ZeroDivisionError:
            raise KeyError(x)
`;

// Each run starts a Python, so the tests with the most runs are left to the sweep.
const inSweep = process.env.OPSPLIT_SWEEP ? test : () => {};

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
    expect(told.at(-1)).toContain("raised KeyError(0). Nothing in f handles it");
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
  await app.rows("Original", "YIELD_VALUE").click();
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
  await expect(sides(app)).toHaveText([/598\s+599/]);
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
    ["print('x' * (2**20 - 1))", "→ None"],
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
    // Addresses alone may be the same in both runs, which then agree.
    ["f('hash((*map(id, things), f.__code__.co_code))')", /varies by itself/],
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
  await expect(sides(app)).toHaveText([/name\? é\s+→ 'éé'/]);
});

async function runCall(app, call, button = "Run") {
  await app.page.getByRole("textbox", { name: "Call" }).fill(call);
  await app.run(button);
}

/** The text of the stack at each moment from here on. */
const walk = (app) =>
  app.button("Forward").evaluate(async (forward) => {
    const range = document.querySelector("input[type=range]");
    const texts = [];
    for (let left = range.max - range.value; left >= 0; left--) {
      texts.push(document.querySelector(".stack-pane").textContent);
      forward.click();
      await new Promise((resolve) => setTimeout(resolve));
    }
    return texts;
  });

test("a result does not stand under another version", async ({ app, page }) => {
  const version = page.getByRole("combobox", { name: "Version to execute" });
  const source = "import sys\ndef f():\n    graph_break()\n    return sys.version_info[1]\n";
  await app.open({ source, python: ["3.12", "3.13"], call: "f()" });
  await app.run("Step through");
  await expect(sides(app)).toHaveText(["→ 12", "→ 12"]);
  await version.selectOption("3.13");
  await expect(status(app)).toHaveText("Out of date. This ran on 3.12. Run it again for 3.13.");
  await expect(app.button("Forward")).toHaveCount(0);
  await version.selectOption("3.12");
  await expect(status(app)).toContainText("The two runs agree");
});

test("each part of the output is judged by itself", async ({ app }) => {
  const source = `import sys
def f(what):
    name, pair = 'hello there', (1, 'two')
    graph_break()
    exec(what)
def depth():
    frame, count = sys._getframe(), 0
    while frame: frame, count = frame.f_back, count + 1
    return count
`;
  await app.open({ source });
  for (const [call, words] of [
    ["f('print(id(name), id(pair))')", /^The original varies by itself\. ≈ output/],
    ["f('print(id([]), depth())')", /^The two runs differ\. ✗ output.*adds a frame.*vary/],
  ]) {
    await runCall(app, call);
    await expect(status(app)).toContainText(words);
    await expect(status(app)).not.toContainText("late freeing");
  }
});

inSweep("runaway recursion is called that, also with a raised limit", async ({ app }) => {
  const source = "import sys\ndef f():\n    graph_break()\n    return f()\n";
  await app.open({ source, python: ["3.12"] });
  for (const call of ["f()", "sys.setrecursionlimit(30_000), f()"]) {
    await runCall(app, call);
    await expect(status(app)).toContainText("The cause is recursion");
  }
});

test("plain bytecode runs once, as a script would", async ({ app }) => {
  const source = "import random, sys\nprint(__file__)\nsys.exit(0)\n";
  await app.open({ source });
  for (const [call, text] of [
    ["", "<source>"],
    ["sys.stdout.buffer.write('é'.encode() + b'\\xff')", "<source> é\\xff→ 3"],
    ["sys.exit(3)", "<source> exit status 3"],
  ]) {
    await runCall(app, call);
    await expect(sides(app)).toHaveText([text]);
    await expect(status(app)).toHaveText("");
    await expect(app.output).not.toContainText("Random numbers");
  }
  await runCall(app, "random.random()");
  await expect(app.output).toContainText("Random numbers are the same on every run");
  await runCall(app, "f(");
  await expect(app.alert).toContainText("SyntaxError: '(' was never closed");
  await expect(sides(app)).toHaveCount(0);
});

inSweep("sleep takes its time on every version", async ({ app, page }) => {
  const source = "import time\nstart = time.time()\ntime.sleep(0.5)\n";
  await app.open({ source, python: pythons, call: "time.time() - start > 0.45" });
  for (const python of pythons) {
    await page.getByRole("combobox", { name: "Version to execute" }).selectOption(python);
    await app.run();
    await expect(sides(app)).toHaveText(["→ True"]);
  }
});

inSweep("a caught overflow and a warning's level are explained", async ({ app }) => {
  const source = `import warnings
def deepest(n=0):
    graph_break()
    try: return deepest(n + 1)
    except RecursionError: return n
def old():
    graph_break()
    warnings.warn("old", stacklevel=2)
`;
  await app.open({ source });
  await runCall(app, "deepest()");
  await expect(status(app)).toContainText(/differ.*✗ result.*depends on the recursion limit/);
  await runCall(app, "old()");
  await expect(status(app)).toContainText(/differ.*✗ output.*adds a frame/);
});

test("a second run takes a sandbox that was started ahead, and no other run's", async ({
  app,
  page,
}) => {
  const source = "import builtins, js\nprint(hasattr(builtins, 'left'))\nbuiltins.left = 1\n";
  await app.open({ source, call: "js.performance.timeOrigin" });
  await app.run();
  await expect.poll(() => page.workers().filter((one) => /^data:/.test(one.url())).length).toBe(2);
  const pressed = await page.evaluate(() => performance.timeOrigin + performance.now());
  await app.run();
  const [wasLeft, started] = (await sides(app).textContent()).split("\n→ ");
  expect([wasLeft, Number(started) < pressed]).toEqual(["False", true]);
});

inSweep("Stop works while the verdict or the counts are worked out", async ({ app, page }) => {
  // It is endless only with probes in it, or on the simulated clock, which moves by even ticks.
  const source = `import time
def f(is_timed):
    graph_break()
    if not is_timed:
        while any(isinstance(one, list) for one in f.__code__.co_consts): pass
        return 0
    first, second, third = (time.time_ns() // 10**6 for _ in range(3))
    while second - first == third - second > 0: pass
    return first, len(__import__("inspect").stack())
`;
  await app.open({ source, call: "f(True)" });
  await app.button("Run").click();
  await expect(status(app)).toContainText("Working out the verdict");
  await app.button("Stop").click();
  await expect(status(app)).toHaveText("Stopped.");
  await runCall(app, "f(False)");
  const counts = page.getByRole("checkbox", { name: "Show counts" });
  await counts.check();
  await expect(status(app)).toContainText(/Counting… \d s/);
  await app.button("Stop").click();
  await expect(status(app)).toContainText(/^Stopped\.The two runs agree/);
  await expect(counts).not.toBeChecked();
});

inSweep("a million turns are counted, and every row has a count or a reason", async ({ app }) => {
  const source = "def f():\n    for n in range(1_000_000):\n        pass\n";
  await app.open({ source, call: "f()", python: ["3.14"] });
  await app.run();
  await app.check("Show counts and specialised instructions");
  await expect(app.rows("Original", "STORE_FAST")).toContainText(/×1,?000,?000|×1M/);
  await expect(app.rows("Original", "RESUME")).toContainText("×1");
  await expect(app.rows("Original", "POP_ITER")).toContainText("×1");
  await expect(app.rows("Original", "END_FOR").getByTitle(/jumps past it/)).toBeVisible();
});

test("the stepper follows frames, and shows the value that leaves", async ({ app }) => {
  const source = "def f(n):\n    while True:\n        yield n\n        n += 1\ndef g(): return 5\n";
  await app.open({ source, function: "f", call: "list(zip(range(2), f(1), f(100)))" });
  await app.run("Step through");
  const told = await walk(app);
  const woken = told.filter((text) => text.includes("was suspended"));
  expect(woken).toEqual([
    expect.stringMatching(/popped 1None.*n = 1\b/),
    expect.stringMatching(/popped 100None.*n = 100/),
  ]);
  expect(told.filter((text) => text.includes("is called"))).toHaveLength(2);
  await app.open({ source, function: "g", call: "g()" });
  await expect(app.region("Original")).not.toContainText("YIELD_VALUE");
  await app.run("Step through");
  expect((await walk(app)).at(-1)).toContain("g has returned 5.");
});

for (const handOver of ["call", "driver"])
  test(`a generator that hands over by a ${handOver} runs and steps`, async ({ app, page }) => {
    const source = `def f(n):
    graph_break()
    try:
        yield n
    except GeneratorExit:
        yield 1 / 0
`;
    await app.open({ source, handOver, call: "next(g := f(1)), g.close()" });
    await app.run("Step through");
    await expect(status(app)).toContainText(/^The two runs agree.*✓ traceback lines/);
    await expect(sides(app).last()).toContainText(/GeneratorExit.*line 6, in torch_dynamo/s);
    await app.button("Next hand-over").click();
    await expect(page.getByRole("region", { name: "Stack" })).toContainText(
      /f › .*torch_dynamo_resume_in_f_at_2.*Hand-over/,
    );
  });

test("two programs each show their output and how many instructions they ran", async ({
  app,
  page,
}) => {
  await app.open({
    source: "def f(n):\n    print('one')\n    return n + 1\n",
    other: { source: "def f(n):\n    print('two')\n    m = n\n    return m + 1\n" },
    python: ["3.12"],
    call: "f(1)",
  });
  await app.run("Step through");
  await expect(sides(app)).toHaveText(["one → 2", "two → 2"]);
  // Five in the module, and nine or eleven in the function.
  await expect(app.output.locator(".total")).toHaveText([/^14 instr/, /^16 instr/]);
  await expect(status(app)).toHaveText("They do not give the same output.");
  await page.getByRole("combobox", { name: "Program to step through" }).selectOption("second");
  expect((await walk(app)).at(-1)).toContain("m = 1");
  const saving = page.waitForEvent("download");
  await app.button("Save the stack as SVG").click();
  expect(readFileSync(await (await saving).path(), "utf8")).toMatch(/^<svg.*>popped ?<.*>2</s);
});
