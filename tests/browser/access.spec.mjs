import AxeBuilder from "@axe-core/playwright";
import { expect, test } from "./explorer.mjs";

async function seriousFindings(page) {
  const violations = [];
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    violations.push(...(await new AxeBuilder({ page }).setLegacyMode().analyze()).violations);
  }
  return violations
    .filter(({ impact }) => ["serious", "critical"].includes(impact))
    .map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
}

const overflow = (page) => page.evaluate(() => document.documentElement.scrollWidth - innerWidth);

test("axe finds nothing serious, in light or dark", async ({ app, page }) => {
  await app.open();
  await app.run("Step through");
  await app.button("Options").click();
  expect(await seriousFindings(page)).toEqual([]);
  await app.choose("Lessons", /NULL at the wrong moment/);
  await app.check("3.12");
  await expect(app.region("Original")).toHaveCount(2);
  await app.button("File").click();
  expect(await seriousFindings(page)).toEqual([]);
});

test("by keyboard alone: choose an instruction, break there, and run", async ({ app, page }) => {
  const tabTo = async (target) => {
    for (
      let presses = 0;
      presses < 60 && !(await target.evaluate((one) => one === document.activeElement));
      presses++
    )
      await page.keyboard.press("Tab");
    await expect(target).toBeFocused();
  };
  await app.open({ source: "def f(x):\n    return -x\nprint(f(4))\n" });
  await tabTo(app.region("Original").getByRole("grid"));
  for (const key of ["ArrowDown", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await expect(app.inspector).toContainText("LOAD_FAST");
  await expect(app.region("Rewritten")).toContainText("torch_dynamo_resume_in_f_at_2");
  await tabTo(app.button("Run"));
  await page.keyboard.press("Enter");
  await expect(app.output.locator("pre")).toHaveText(["-4", "-4"]);
});

test("at phone width nothing overflows, and both listings can be read", async ({ app, page }) => {
  await page.setViewportSize({ width: 375, height: 700 });
  await app.open();
  for (const name of ["Original", "Rewritten"]) {
    await app.rows(name, "BINARY_OP").click();
    await expect(app.inspector.getByRole("heading")).toBeInViewport();
    expect((await app.region(name).boundingBox()).width).toBeLessThan(375);
  }
  expect(await overflow(page)).toBe(0);
  await app.button("Close").click();
  await expect(app.inspector).toBeHidden();
});

test("large type and dark colours are remembered", async ({ app, page }) => {
  const height = async () => (await app.rows("Original", "RESUME").boundingBox()).height;
  await app.open();
  const normal = await height();
  await app.setView("Large type");
  await app.button("View").click();
  await page.getByRole("combobox", { name: "Colours" }).selectOption("dark");
  await page.reload();
  expect(await height()).toBeGreaterThan(1.3 * normal);
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
  expect(await overflow(page)).toBe(0);
});

test("the address for slides opens a compact page in a frame", async ({ app, page }) => {
  await app.open();
  await app.setView("Large type");
  await app.button("View").click();
  await page.getByRole("combobox", { name: "Colours" }).selectOption("dark");
  await page.keyboard.press("Escape");
  await app.choose("File", "Copy an address for slides");
  await page.getByText("Link copied.").waitFor();
  const address = await app.clipboard();
  await page.evaluate(() => localStorage.clear());
  app.host.overrides.set("/slide", `<iframe width="960" height="540" src="${address}"></iframe>`);
  await page.goto(`${app.host.url.replace("127.0.0.1", "localhost")}slide`);
  const slide = page.frameLocator("iframe");
  await expect(slide.getByRole("region", { name: "Rewritten" })).toBeInViewport();
  await expect(slide.getByRole("banner").getByRole("button")).toHaveText(["Open in full"]);
  await expect(slide.locator("html")).toHaveCSS("color-scheme", "dark");
  await expect(slide.locator("html")).toHaveCSS("font-size", "16px");
});
