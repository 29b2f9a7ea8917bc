import { expect, pythons, test } from "./explorer.mjs";

const RAISES = `def f(x):
    with open("/dev/null"):
        print("before", {"a", "b", "c"}, max(x, graph_break() or 0))
        try:
            return 1 / x
        except ZeroDivisionError:
            raise KeyError(x)
`;

for (const python of pythons)
  test(`both programs run and can be stepped through on ${python}`, async ({ app, page }) => {
    await app.open({ source: RAISES, python: [python], call: "f(0)" });
    await app.run("Step through");
    await expect(app.output.getByRole("status")).toHaveText(
      "The two runs agree. ✓ output ✓ result ✓ exception ✓ traceback lines",
    );
    await expect(app.output.locator("pre")).toHaveText([
      /^before.*line 7, in f\s+KeyError: 0/s,
      /line 7, in torch_dynamo_resume_in_f_at_3\s+KeyError: 0/,
    ]);
    const told = await app.button("Forward ▸").evaluate(async (forward) => {
      const texts = [];
      for (let left = Number(document.querySelector("input[type=range]").max); left > 0; left--) {
        forward.click();
        await new Promise((resolve) => setTimeout(resolve));
        texts.push(document.querySelector(".stepper").textContent);
      }
      return texts;
    });
    expect(told.find((text) => text.includes("Hand-over"))).toMatch(/___stack\d = 'before'/);
    expect(told.join()).toContain("raises ZeroDivisionError");
    await app.button("◂ Back").click();
    await expect(page.locator(".stepper")).toHaveText(told.at(-2));
    await expect(app.region("Rewritten").getByRole("row", { selected: true })).toHaveCount(1);
  });

test("Stop, the limits and a crash leave the page usable", async ({ app, page }) => {
  const call = page.getByRole("textbox", { name: "Call" });
  await app.open({
    source: "def spin():\n    print('going')\n    while True: pass\n",
    call: "spin()",
  });
  await app.button("Run").click();
  await expect(app.output.locator("pre")).toHaveText(["going", "going"]);
  await app.button("Stop").click();
  await expect(app.output).toContainText("Stopped.");
  await page.getByRole("combobox", { name: "Time limit" }).selectOption("2");
  for (const [expression, words] of [
    ["spin()", "time limit of 2 s"],
    ["print('x' * 2**20)", "limit of 1 MB"],
    ["__import__('os').abort()", "The interpreter crashed"],
    ["__import__('torch')", "The module “torch” is not available here"],
    ["__import__('warnings').warn('careful')", "UserWarning: careful"],
    ["__import__('random').random()", "The two runs agree"],
    ["print('x' * (2**20 - 1))", "The two runs agree"],
  ]) {
    await call.fill(expression);
    await app.run();
    await expect(app.output).toContainText(words);
  }
});
