import { randomBytes } from "node:crypto";
import { expect, hashOf, pycView, read, stateOf, test } from "./explorer.mjs";

async function expectWholeView(app) {
  await expect(app.region("Rewritten", "3.12").getByRole("heading", { level: 4 })).toHaveText([
    "g",
    "torch_dynamo_resume_in_g_at_7",
    "torch_dynamo_resume_in_g_at_8",
    "g", // the inner head, for a nested break
  ]);
  await expect(app.region("Rewritten", "3.13")).toContainText("'edited'");
  await expect(app.region("Original", "3.12").getByRole("row", { selected: true })).toContainText(
    "UNARY_NEGATIVE",
  );
  await app.button(/^Options \(/).click();
  for (const name of ["Re-enter contexts", "Nested breaks"])
    await expect(app.page.getByRole("checkbox", { name })).toBeChecked();
  await app.page.keyboard.press("Escape");
  await expect(app.page.getByRole("textbox", { name: "Call" })).toHaveValue("g(1)");
}

const withoutRelease = ({ made, compiled, ...state }) => state;

test("a link of format 1 opens whole, and is copied whole", async ({ app, page }) => {
  const hash = read("tests/fixtures/v1/link.url", "utf8").trim();
  await page.goto(app.host.url + hash);
  await expectWholeView(app);
  const copied = stateOf(await app.copiedLink());
  expect(withoutRelease(copied)).toEqual(withoutRelease(stateOf(hash)));
  expect(copied.made.pythons).toEqual([
    expect.stringMatching(/^3\.12\.\d/),
    expect.stringMatching(/^3\.13\.\d/),
  ]);
});

test("a saved file of format 1 opens whole, and is saved whole", async ({ app }) => {
  const saved = read("tests/fixtures/v1/saved.view.json");
  await app.open();
  await app.drop("saved.view.json", saved);
  await expectWholeView(app);
  expect(withoutRelease(JSON.parse(await app.download("Save this view as a file")).view)).toEqual(
    withoutRelease(JSON.parse(saved).view),
  );
});

test("a draft of format 1 opens whole", async ({ app, page }) => {
  await page.addInitScript(
    (kept) => Object.assign(localStorage, kept),
    JSON.parse(read("tests/fixtures/v1/local-storage.json")),
  );
  await app.open();
  await expectWholeView(app);
});

test("a draft survives a reload and a link; Back and Forward work", async ({ app, page }) => {
  await app.open();
  await app.paste("mine = 1");
  await expect(app.source).toHaveText("mine = 1");
  await page.reload();
  await expect(app.source).toHaveText("mine = 1");
  await app.open({ source: "theirs = 2", unknown: true });
  await expect(app.source).toHaveText("theirs = 2");
  await app.source.press("End");
  await app.source.press("3");
  await app.choose("File", /^mine = 1/);
  await expect(app.source).toHaveText("mine = 1");
  await expect.poll(() => stateOf(page.url()).source).toBe("mine = 1");
  await page.goBack();
  await expect(app.source).toHaveText("theirs = 23");
  await page.goForward();
  await expect(app.source).toHaveText("mine = 1");
});

test("a bad link gets a message that says what is wrong", async ({ app, page }) => {
  const good = hashOf({ source: read("tests/programs/samples/small.py", "utf8") });
  const padded = (size) =>
    hashOf({
      ...pycView("small", "3.12"),
      unknown: " ".repeat(
        size - JSON.stringify({ ...pycView("small", "3.12"), unknown: "" }).length,
      ),
    });
  for (const [hash, words] of [
    [good.slice(0, -40), "cut short"],
    [good.replace(/^#v1\..{4}/, "#v1.____"), "damaged"],
    [good.replace("v1", "v2"), "newer format (v2)"],
    [hashOf({ source: 5 }), "“source” is not of the right form"],
    [hashOf({ python: ["3.12"] }), "holds no source"],
    [padded((8 << 20) + 1), "limit of 8 MB"],
    [hashOf({ source: "#".repeat((2 << 20) + 1) }), "limit of 2 MB"],
  ]) {
    await page.goto(app.host.url + hash);
    await expect(app.alert).toContainText(words);
  }
  await page.goto(app.host.url + padded(8 << 20));
  await expect(app.region("Original", "3.12")).toContainText("nullcontext");
  await app.open({ source: "x = 1\n".padEnd(2 << 20, "#") });
  await expect(app.region("Original")).toContainText("STORE_NAME");
});

test("other versions than the link's are remarked on", async ({ app, page }) => {
  await app.open({ ...pycView("small", "3.12"), made: { opsplit: "0.9.0", pythons: ["3.12.1"] } });
  await expect(page.locator(".notices")).toContainText(
    /opsplit 0\.9\.0 \(now .*Python 3\.12\.1 \(now 3\.12\.7\)/,
  );
});

test("a break by offset is tied to its version, and stays with its instruction", async ({
  app,
}) => {
  await app.open({ source: "def f(x):\n    return -x + 1\n", python: ["3.12", "3.13"] });
  await app.rows("Original", "UNARY_NEGATIVE", "3.13").dblclick();
  await expect(app.region("Rewritten", "3.13")).toContainText("torch_dynamo_resume");
  await expect(app.region("Original", "3.12")).toBeVisible();
  await expect(app.group("3.12")).not.toContainText("torch_dynamo_resume");
  await app.source.getByText("return").click();
  await app.page.keyboard.press("Home");
  await app.page.keyboard.type("x = 2; ");
  await expect(app.region("Original", "3.13").locator("tr.has-break")).toContainText(
    "UNARY_NEGATIVE",
  );
  await app.page.keyboard.type("x = -x; ");
  await expect(app.alert).toContainText("was set on other instructions");
  await expect(app.group("3.13")).not.toContainText("torch_dynamo_resume");
});

test("thirty lines fit in 1,000 characters; past 4,000 there is a warning", async ({
  app,
  page,
}) => {
  const source = read("tests/programs/cases/try_except_else_finally.py", "utf8")
    .split("\n")
    .slice(0, 30)
    .join("\n");
  await app.open({ source });
  expect(await app.copiedLink()).toMatch(/^.{1,4000}$/);
  expect(page.url().length).toBeLessThan(1000);
  await app.paste(`# ${randomBytes(3500).toString("base64")}`);
  await app.button("Copy link").click();
  await expect(page.locator(".notices")).toContainText(/past 4,000.*Save as web page/);
});
