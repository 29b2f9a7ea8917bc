// What the page hands out: bug reports, downloads and the saved page.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { load } from "../../build/dist/index.js";
import { expect, read, root, stateOf, test } from "./explorer.mjs";

const core = await load();

async function bugReport(app) {
  await app.page.evaluate(() => navigator.clipboard.writeText(""));
  await app.button("Copy bug report").click();
  await expect.poll(app.clipboard).not.toBe("");
  return app.clipboard();
}

const outsideFences = (report) => report.replace(/^(`{3,})\w*\n.*?\n\1$/gms, "");

/** Gives the lines that it prints, in a fresh interpreter. */
function printedBy(script) {
  const program = `import { boot } from "./scripts/pyodide.mjs";
    (await boot("3.13")).runPython(process.argv[1]);`;
  const words = ["--input-type=module", "-e", program, script];
  return execFileSync("node", words, { cwd: root, encoding: "utf8" }).trimEnd().split("\n");
}

/** Text that does not compress, so that its link is long. */
function noise(length) {
  let seed = 1;
  const letter = () => {
    seed = (seed * 48271) % 2147483647;
    return String.fromCharCode(97 + (seed % 26));
  };
  return Array.from({ length }, letter).join("");
}

test("a bug report says what was asked and what came of it", async ({ app }) => {
  const source = `def f():\n    graph_break()\n    return """\n\`\`\`\n# </details><b>"""\n`;
  await test.step("with the options, the core's listings and the Python", async () => {
    await app.open({ source, with: "reenter", guard: "it's <b>", file: "`<b>.py", call: "f()" });
    const report = await bugReport(app);
    expect(outsideFences(report)).not.toMatch(/^#|<b>|`/m);
    expect(outsideFences(report)).toMatch(
      /opsplit \d.*Python 3\.13\.2.*original.*rewritten.*no faults/s,
    );
    expect(report).toContain(`--with reenter --guard 'it'\\''s <b>'\nCall: f()`);
    expect(report).toMatch(
      /rewritten, as Python<\/summary>\s+`+python\ndef f\(\):.*except:.*def torch_dynamo_resume_in_f/s,
    );
    const linked = stateOf(report.split("\n").at(-1));
    expect(linked.source).toBe(source);
    const pyc = Buffer.from(linked.compiled["3.13"], "base64");
    expect(report).toContain(core.run("dis", pyc, { function: "f" }).report.trimEnd());
  });
  await test.step("a syntax error has its line, and no listing of what was there before", async () => {
    await app.paste("x = 1\n\ndef g(:\n");
    await expect(app.alert.first()).toContainText("SyntaxError");
    const report = await bugReport(app);
    expect(report).toContain("Python 3.13: line 3: SyntaxError");
    expect(report).not.toMatch(/<details>|no faults/);
  });
  await test.step("a long one is cut to fit, and ends with its link", async () => {
    const long = source.replace("    graph", `${"    g(1, 2)\n".repeat(2000)}    graph`);
    await app.paste(long);
    const report = await bugReport(app);
    expect(report.length).toBeLessThanOrEqual(65_536);
    expect(report).toContain("[cut to fit]");
    expect(outsideFences(report)).not.toMatch(/^#|<b>|`/m);
    expect(stateOf(report.split("\n").at(-1)).source).toBe(long);
  });
  await test.step("one that has no room for a link does not point to one", async () => {
    await app.paste(`x = "${noise(90_000)}"\n`);
    const report = await bugReport(app);
    expect(report).toMatch(/cut to fit.*Save as web page\.$/s);
    expect(report).not.toMatch(/#v1\.|the link/);
  });
});

test("copying starts within the click, as Safari demands, and works without ClipboardItem", async ({
  app,
  page,
}) => {
  await app.open();
  await page.evaluate(() => {
    const write = navigator.clipboard.write.bind(navigator.clipboard);
    navigator.clipboard.write = (items) => {
      window.writtenDuring = window.event?.type;
      return write(items);
    };
  });
  expect(stateOf(await app.copiedLink()).source).toContain("def share");
  expect(await page.evaluate(() => window.writtenDuring)).toBe("click");
  await page.evaluate(() => delete window.ClipboardItem);
  expect(await bugReport(app)).toContain("def share");
});

test("downloads run, and are of the program in view", async ({ app, page }) => {
  await test.step("the opening example's .pyc runs by itself", async () => {
    await app.open();
    const pyc = await app.download("Rewritten .pyc");
    const report = JSON.parse(await app.download("JSON report"));
    const names = core.dis(pyc).functions.map(({ name }) => name);
    expect(names.slice(1)).toEqual(report.pieces.map(({ name }) => name));
    const script = `import marshal; exec(marshal.loads(bytes.fromhex("${pyc.toString("hex")}")[16:]))`;
    expect(printedBy(script)).toEqual(["4.0 5"]);
  });
  await test.step("a reproducer pickles the program's own class, and keeps text as text", async () => {
    const text = `"é\\\\ %CALL% '''"`;
    await app.open({
      source: `import pickle\nclass Box:\n    text = ${text}\ndef f():\n    graph_break()\n    return pickle.loads(pickle.dumps(Box())).text\n`,
      call: "f()",
    });
    await expect(app.region("Rewritten")).toContainText("resume_in_f");
    const printed = printedBy(String(await app.download("Reproducer .py")));
    expect(printed).toEqual([
      "== original ==",
      `result: ${text}`,
      "== rewritten ==",
      `result: ${text}`,
    ]);
  });
  await test.step("code that came with a link is not handed out in the source's name", async () => {
    const compiled = { 3.13: read("build/corpus/small-3.13.pyc", "base64") };
    await app.open({ source: "def honest(): pass\n", compiled });
    await expect(app.source).toContainText("honest");
    const { functions } = core.dis(await app.download("Rewritten .pyc"));
    expect(functions.map(({ name }) => name)).toEqual(["<module>", "honest"]);
  });
  await test.step("source that does not compile offers none of the last program's", async () => {
    for (const spoil of [() => app.paste("def f(:\n"), () => app.drop("bad.py", "def g(:\n")]) {
      await spoil();
      await expect(app.alert.first()).toContainText("SyntaxError");
      await app.button("File").click();
      await expect(app.button("Save as web page")).toBeVisible();
      await expect(app.button(/Rewritten \.pyc|Reproducer|JSON report/)).toHaveCount(0);
      await page.keyboard.press("Escape");
    }
  });
});

test("a saved page opens from disk, offline, and can be saved again", async ({
  app,
  page,
  host,
}) => {
  const text = "</script><!--<script> $& é";
  const source = `def f(x):\n    y = abs(x)\n    graph_break()\n    return "${text}"\n`;
  const fetched = [];
  async function saveAndOpen(name) {
    const saved = await app.download("Save as web page");
    expect(saved.length).toBeLessThan(1_500_000);
    writeFileSync(test.info().outputPath(name), saved);
    fetched.length = 0;
    await page.goto(`file://${test.info().outputPath(name)}`);
    await expect(app.region("Original")).toContainText(text);
    expect(await app.sourceText()).toBe(source);
  }
  page.on("request", (request) => /^https?:/.test(request.url()) && fetched.push(request.url()));
  await app.open({ source });
  await saveAndOpen("first.html");
  await test.step("it splits", async () => {
    await page.locator(".cm-lineNumbers").getByText("2", { exact: true }).click();
    await expect(app.region("Rewritten")).toContainText("torch_dynamo_resume_in_f_at_2");
  });
  await test.step("editing and Run say that they are not there", async () => {
    await app.source.click();
    await page.keyboard.type("zzz");
    expect(await app.sourceText()).toBe(source);
    await expect(page.getByText(/saved page.*edit/i).first()).toBeVisible();
    await app.button("Run").click();
    await expect(page.getByText(/saved page.*run/i).first()).toBeVisible();
  });
  await test.step("its links lead to the site, and it holds its licences", async () => {
    const link = await app.copiedLink();
    expect(link.split("#")[0]).toBe(host.url);
    expect(stateOf(link).lines).toEqual([2]);
    expect(await bugReport(app)).toContain("not checked against the source");
    const [file] = await Promise.all([
      page.waitForEvent("download"),
      app.choose("View", "licences"),
    ]);
    expect(String(await (await file.createReadStream()).toArray())).toMatch(/Dave Gamble.*preact/s);
  });
  expect(fetched).toEqual([]);
  await saveAndOpen("second.html");
  await expect(app.region("Rewritten")).toContainText("torch_dynamo_resume_in_f_at_2");
});
