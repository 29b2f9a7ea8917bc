// One visit in Firefox and one in WebKit. Only the sweep makes them.
import { writeFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { By, Key, until } from "selenium-webdriver";
import { root, stateOf } from "./explorer.mjs";
import { startHost } from "./host.mjs";
import { BROWSERS, startBrowser } from "./webdriver.mjs";

const SOURCE = `def f(x):\n    y = abs(x)\n    return f"é{y}"\nprint(f(-21))\n`;
const WAIT = 90_000;

class Visit {
  constructor(browser) {
    this.browser = browser;
  }

  find = (locator) => this.browser.wait(until.elementLocated(locator), WAIT);
  click = async (xpath) => (await this.find(By.xpath(xpath))).click();
  press = (name) => this.click(`//*[self::button or self::summary][normalize-space()="${name}"]`);
  breakOn = (line) =>
    this.click(`//*[contains(@class, "cm-lineNumbers")]/*[normalize-space()="${line}"]`);

  control(letter) {
    return this.browser
      .actions()
      .keyDown(Key.CONTROL)
      .sendKeys(letter)
      .keyUp(Key.CONTROL)
      .perform();
  }

  expectText(selector, text) {
    const read = () =>
      this.browser.executeScript((one) => document.querySelector(one)?.textContent ?? "", selector);
    return expect.poll(read, { timeout: WAIT }).toContain(text);
  }

  expectIn = (region, text) => this.expectText(`[aria-label="${region}"]`, text);

  /** Presses Ctrl and the letter in a passing text box, and gives what the box then holds. */
  async inTextBox(text, letter) {
    const box = await this.browser.executeScript((value) => {
      const made = document.body.appendChild(
        Object.assign(document.createElement("textarea"), { value }),
      );
      made.focus();
      made.select();
      return made;
    }, text);
    await this.control(letter);
    await expect.poll(() => box.getAttribute("value")).not.toBe("");
    return this.browser.executeScript((made) => made.parentNode.removeChild(made).value, box);
  }

  async paste(text) {
    await this.inTextBox(text, "c");
    await (await this.find(By.css('[aria-label="Source"][role="textbox"]'))).click();
    await this.control("a");
    await this.control("v");
  }

  /** WebDriver cannot answer a browser's question of where to save, so this takes the file's text. */
  async download(item) {
    await this.browser.executeScript(() => {
      const create = URL.createObjectURL;
      HTMLAnchorElement.prototype.click = () => {};
      URL.createObjectURL = (blob) => {
        window.offered = blob;
        return create(blob);
      };
    });
    await this.press("File");
    await this.press(item);
    return this.browser.wait(() => this.browser.executeScript(() => window.offered?.text()), WAIT);
  }
}

for (const [name, settings] of Object.entries(BROWSERS))
  test(`paste, split, Run, Copy link, a file, offline and the saved page in ${name}`, async () => {
    test.skip(!process.env.OPSPLIT_SWEEP, "It needs that browser.");
    test.setTimeout(600_000);
    const host = await startHost();
    const { browser, stop } = await startBrowser(settings);
    const visit = new Visit(browser);
    const savedPage = test.info().outputPath("saved.html");
    let link;
    try {
      await test.step("paste", async () => {
        await browser.get(host.url);
        await visit.expectIn("Rewritten", "resume_in_share");
        await visit.paste(SOURCE);
        await visit.expectIn("Original", "abs");
      });
      await test.step("split", async () => {
        await visit.breakOn(2);
        await visit.expectIn("Rewritten", "resume_in_f_at_2");
      });
      await test.step("Run", async () => {
        await visit.press("Run");
        await visit.expectIn("Output", "é21");
        await visit.expectIn("Output", "agree");
      });
      await test.step("Copy link", async () => {
        await visit.press("Copy link");
        await visit.expectText("body", "Link copied.");
        link = await visit.inTextBox("", "v");
        expect(stateOf(link)).toMatchObject({ source: SOURCE, lines: [2] });
      });
      await test.step("Save as web page", async () => {
        writeFileSync(savedPage, await visit.download("Save as web page"));
      });
      await test.step("a file", async () => {
        const picker = await visit.find(By.css('input[type="file"]'));
        await picker.sendKeys(`${root}build/corpus/small-3.12.pyc`);
        await visit.expectIn("Rewritten", "resume_in_inner_at_17");
      });
      await test.step("offline", async () => {
        await browser.executeScript(() => navigator.serviceWorker.ready.then(() => true));
        await browser.get("about:blank");
        host.stop();
        await browser.get(link);
        await visit.expectIn("Rewritten", "resume_in_f_at_2");
        await visit.paste(SOURCE.replace("abs", "float"));
        await visit.expectIn("Original", "float");
        await visit.press("Run");
        await visit.expectIn("Output", "é-21.0");
      });
      await test.step("the saved page", async () => {
        await browser.get(`file://${savedPage}`);
        await visit.expectIn("Rewritten", "resume_in_f_at_2");
        await visit.breakOn(3);
        await visit.expectIn("Rewritten", "resume_in_f_at_3");
      });
    } finally {
      writeFileSync(
        test.info().outputPath("last.png"),
        await browser.takeScreenshot().catch(() => ""),
        "base64",
      );
      host.stop();
      await stop();
    }
  });
