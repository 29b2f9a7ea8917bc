// What people stored with release 1.1.0 opens whole. That release made tests/fixtures/v1.1.
// In the capture, only the folders in paths were then replaced, by others of the same length.
import { gunzipSync } from "node:zlib";
import { expect, read, stateOf, test } from "./explorer.mjs";

const fixture = (name, encoding) => read(`tests/fixtures/v1.1/${name}`, encoding);
const LINK = fixture("link.url", "utf8").trim();
const settingsOf = ({ made, compiled, source, ...settings }) => settings;

async function expectWholeView(app, source) {
  const parts = (python) =>
    app.page.getByRole("navigation", { name: `Parts on ${python}` }).getByRole("button");
  // A generator of a released view keeps the driver, which has a first part of its own.
  await expect(parts("3.12")).toHaveText(["count", "start", /2$/, /3$/, /4$/]);
  await expect(parts("3.13")).toHaveText(["count", "start", /2$/, /3$/]);
  const { view } = JSON.parse(await app.download("Save this view as a file"));
  expect(view.source).toBe(source);
  expect(settingsOf(view)).toEqual(settingsOf(stateOf(LINK)));
}

test("a link shows its carried code with no Python", async ({ app, page }) => {
  await page.route("**/pyodide/**", (route) => route.abort());
  await page.goto(app.host.url + LINK);
  await expectWholeView(app, stateOf(LINK).source);
});

test("a saved page", async ({ app }) => {
  await app.open();
  await app.drop("count.html", fixture("saved-page.html"));
  await expectWholeView(app, stateOf(LINK).source);
});

test("a draft in IndexedDB", async ({ app, page, host }) => {
  const kept = JSON.parse(gunzipSync(fixture("large-draft.json.gz")));
  host.overrides.set("/blank", "<p>");
  await page.goto(`${host.url}blank`);
  await page.evaluate(async ({ localStorage: records, indexedDB: contents }) => {
    Object.assign(localStorage, records);
    const opening = indexedDB.open("opsplit");
    opening.onupgradeneeded = () => opening.result.createObjectStore("drafts");
    await new Promise((opened) => opening.addEventListener("success", opened));
    const writing = opening.result.transaction("drafts", "readwrite");
    for (const [key, value] of Object.entries(contents))
      writing.objectStore("drafts").put(value, key);
    await new Promise((done) => writing.addEventListener("complete", done));
    opening.result.close();
  }, kept);
  await app.open();
  await expectWholeView(app, Object.values(kept.indexedDB)[0].source);
});

test("a capture", async ({ app, page }) => {
  await page.goto(app.host.url + fixture("capture.url", "utf8").trim());
  await expect(page.getByRole("main")).toContainText('print("half way")');
  await expect(page.getByRole("main")).toContainText("model.py");
  await expect(page.getByRole("main")).toContainText(/__resume_at|torch_dynamo_resume_in_step/);
  await expect(app.alert).toHaveCount(0);
});
