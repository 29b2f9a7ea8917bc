// The page as a user meets it: by roles and names.
import { readFileSync } from "node:fs";
import { inflateRawSync } from "node:zlib";
import { test as base, expect } from "@playwright/test";
import { root } from "../../scripts/pyodide.mjs";
import { hashOf, startHost } from "./host.mjs";

export { pythons, root } from "../../scripts/pyodide.mjs";
export { expect, hashOf };

export const read = (path, encoding) => readFileSync(root + path, encoding);
export const stateOf = (address) =>
  JSON.parse(inflateRawSync(Buffer.from(address.split("#v1.")[1], "base64url")));
/** A view that needs no Pyodide. */
export const pycView = (name, python) => ({
  pyc: read(`build/corpus/${name}-${python}.pyc`, "base64"),
});

class Explorer {
  constructor(page, host) {
    this.page = page;
    this.host = host;
    this.source = page.getByRole("textbox", { name: "Source", exact: true });
    this.output = page.getByRole("region", { name: "Output" });
    this.inspector = page.getByRole("region", { name: "Chosen instruction" });
    this.alert = page.getByRole("alert");
  }

  async open(state, query = "") {
    await this.page.goto(this.host.url + query + (state ? hashOf(state) : ""));
    await this.page.getByRole("region", { name: "Original" }).or(this.alert).first().waitFor();
  }

  group = (python) =>
    this.page.getByRole("group", { name: python ? `Python ${python}` : /^Python 3/ });
  region = (name, python) => this.group(python).getByRole("region", { name });
  rows = (name, hasText, python) => this.region(name, python).getByRole("row").filter({ hasText });
  button = (name) => this.page.getByRole("button", { name, exact: typeof name === "string" });
  check = (name) => this.page.getByRole("checkbox", { name }).check();
  clipboard = () => this.page.evaluate(() => navigator.clipboard.readText());
  sourceText = async () => (await this.source.locator(".cm-line").allTextContents()).join("\n");

  async paste(text) {
    await this.page.evaluate((one) => navigator.clipboard.writeText(one), text);
    await this.source.press("ControlOrMeta+a");
    await this.source.press("ControlOrMeta+v");
  }

  async choose(menu, item) {
    await this.button(menu).click();
    await this.button(item).first().click();
  }

  async setView(name) {
    await this.button("View").click();
    await this.check(name);
    await this.page.keyboard.press("Escape");
  }

  async download(item) {
    const [file] = await Promise.all([
      this.page.waitForEvent("download"),
      this.choose("File", item),
    ]);
    return readFileSync(await file.path());
  }

  /** `files` has the contents of each, by its name. */
  async dropAll(files, target = this.page.getByRole("main")) {
    const encoded = Object.entries(files).map(([name, bytes]) => [
      name,
      Buffer.from(bytes).toString("base64"),
    ]);
    const dataTransfer = await this.page.evaluateHandle((all) => {
      const transfer = new DataTransfer();
      for (const [name, base64] of all)
        transfer.items.add(new File([Uint8Array.fromBase64(base64)], name));
      return transfer;
    }, encoded);
    await target.dispatchEvent("drop", { dataTransfer });
  }

  drop = (name, bytes) => this.dropAll({ [name]: bytes });

  async run(button = "Run") {
    await this.button(button).click();
    await expect(this.button("Stop")).toBeDisabled({ timeout: 90_000 });
  }

  async copiedLink() {
    await this.button("Copy link").click();
    await this.page.getByText("Link copied.").waitFor();
    return this.clipboard();
  }
}

/** In a new profile, as on a first visit. */
export const testAfresh = base.extend({
  host: async ({ page: _page }, use) => {
    const host = await startHost();
    await use(host);
    host.stop();
  },
  app: async ({ page, host }, use) => {
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    await use(new Explorer(page, host));
    expect(errors).toEqual([]);
  },
});

/** In a shared profile that keeps Python's snapshots, with no drafts and no service worker. */
export const test = testAfresh.extend({
  profile: [
    async ({ browser }, use, { project }) => {
      const host = await startHost();
      const { viewport, permissions } = project.use;
      const context = await browser.newContext({ viewport, permissions, serviceWorkers: "block" });
      await use({ host, context });
      host.stop();
    },
    { scope: "worker" },
  ],
  host: ({ profile }, use) => use(profile.host),
  page: async ({ profile: { host, context } }, use) => {
    const page = await context.newPage();
    await use(page);
    host.overrides.set("/blank", "<p>");
    await page.goto(`${host.url}blank`);
    await page.evaluate(() => localStorage.clear());
    await page.close();
    host.overrides.clear();
  },
});
