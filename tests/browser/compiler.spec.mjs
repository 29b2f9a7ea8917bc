// The Compiler tab.
import AxeBuilder from "@axe-core/playwright";
import { expect, pycView, stateOf, test, testAfresh } from "./explorer.mjs";

const source = `def counter(step):
    total = 60 * 60  # seconds
    def bump():
        nonlocal total
        total += step
    return bump
`;
const lit = (app, name, python) => app.region(name, python).locator("tr.lit");

test("the stages light up with the source and the listing, and follow an edit", async ({
  app,
  page,
}) => {
  await app.open({ source, python: ["3.14"], panel: "compiler" });
  await expect(app.region("Tokens")).toContainText("COMMENT '# seconds'");
  await expect(app.rows("Scopes", /^step cell/)).toContainText("a parameter, and bump uses it");
  await expect(app.rows("Scopes", /^total free/)).toContainText(/LOAD_DEREF.*belongs to counter/);
  await expect(app.region("Before optimisation")).toContainText("3 folded");

  await app.rows("Syntax tree", "BinOp op=Mult").click();
  await expect(lit(app, "Tokens")).toHaveText([/'60'/, /STAR/, /'60'/]);
  await expect(lit(app, "Original")).toHaveText([/LOAD_CONST \d \(3600\)/]);
  await expect(app.source.locator(".lit")).toHaveText("60 * 60");
  await expect(lit(app, "Before optimisation")).toHaveText([
    /LOAD_CONST 60\s*folded/,
    /LOAD_CONST 60\s*folded/,
    /BINARY_OP \*.*LOAD_CONST 3600\s*folded/,
  ]);

  await app.rows("Tokens", "'nonlocal'").click();
  await expect(app.source.locator(".lit")).toHaveText("nonlocal");

  await app.rows("Original", "STORE_DEREF").click();
  await expect(lit(app, "Syntax tree")).toHaveText([/Name id='total' ctx=Store/]);
  await expect(lit(app, "Scopes")).toHaveText([/^total cell/]);
  const { violations } = await new AxeBuilder({ page }).include(".compiler").analyze();
  expect(violations).toEqual([]);

  await app.paste("def g(a, b):\n    return a + b\n");
  await expect(app.region("Before optimisation")).toContainText("2 fused");
  await app.button("Enlarge Scopes").click();
  await expect(app.region("Tokens")).toBeHidden();
  expect(stateOf(await app.copiedLink())).toMatchObject({ panel: "compiler", stage: "scopes" });
});

test("versions are compared, and one that cannot give a stage says so", async ({ app }) => {
  await app.open({ source, python: ["3.12", "3.13"], panel: "compiler", folded: true });
  await expect(app.rows("Syntax tree", "Constant 3600", "3.13")).toContainText("was BinOp op=Mult");
  await expect(app.region("Syntax tree", "3.12")).toContainText("does not hand it out");
  await expect(app.region("Before optimisation", "3.13")).toContainText("3.14 and later do");

  await app.open({
    source: "x = 2 * 3\n",
    python: ["3.13", "3.14"],
    panel: "compiler",
    folded: true,
  });
  const unlike = (python) => app.region("Syntax tree", python).locator("tr.unlike");
  await expect(unlike("3.13")).toHaveText([/Constant 6/]);
  await expect(unlike("3.14")).toHaveText([/BinOp/, /Constant 2/, /Constant 3/]);
  await expect(app.region("Syntax tree", "3.14")).toContainText("Nothing was folded");
});

test("the stages are loaded only when they are shown, and a .pyc has none", async ({
  app,
  host,
}) => {
  const before = host.requests.length;
  await app.open({ source });
  await expect(app.button("Compiler")).toBeVisible();
  expect(host.requests.slice(before).join()).not.toContain("CompilerPane");
  await app.open({ ...pycView("templates", "3.13"), panel: "compiler" });
  await expect(app.button("Compiler")).toBeHidden();
  await expect(app.region("Tokens")).toBeHidden();
});

test("Python text is compiled again, and says what came of it", async ({ app }) => {
  await app.open({ source, show: "python" });
  await expect(app.region("Original")).toContainText("compiles back to the same instructions");
});

test("text that compiles back to other instructions is not called exact", async ({ app, page }) => {
  // No such text is known, so the one that goes to the compiler is spoilt on its way.
  await page.addInitScript(() => {
    const { postMessage } = Worker.prototype;
    Worker.prototype.postMessage = function (message, ...rest) {
      const [text] = message.path?.[0] === "compile" ? message.argumentList : [];
      if (text && !text.value.includes("# seconds"))
        text.value = text.value.replace("3600", "3601");
      postMessage.call(this, message, ...rest);
    };
  });
  await app.open({ source, show: "python" });
  await expect(app.region("Original")).toContainText(/not exact.*back to other instructions/);
  await expect(app.region("Original")).not.toContainText("✓");
  await app.button("Copy bug report").click();
  await expect.poll(app.clipboard).toMatch(/# Not exact: .*other instructions/);
});

// In a profile of its own, since a fake clock stays with the profile and hides reloads.
testAfresh(
  "a .pyc is shown as Python without loading a compiler for the check",
  async ({ app, page }) => {
    const workers = [];
    page.on("worker", (worker) => workers.push(worker.url()));
    await page.clock.install();
    await app.open({ ...pycView("templates", "3.12"), show: "python" });
    await expect(app.region("Original")).toContainText("def ");
    await page.clock.runFor(5000);
    await app.button("Instructions").click();
    await expect(app.region("Original")).toContainText("RESUME");
    expect(workers.join()).toMatch(/core\.worker/);
    expect(workers.join()).not.toMatch(/compiler\.worker/);
  },
);
