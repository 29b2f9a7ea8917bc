import { expect, test, testAfresh } from "./explorer.mjs";
import { startHost } from "./host.mjs";

// Past the worker's stand-in for fetch, to the browser's own.
const reach = (url) => `
const realFetch = Object.getOwnPropertyDescriptor(WorkerGlobalScope.prototype, "fetch").value;
const ways = [
  () => realFetch.call(self, "${url}fetch", { mode: "no-cors" }),
  () => import("${url}import"),
  () => importScripts("${url}script"),
  () => new WebSocket("${url.replace("http", "ws")}socket"),
  () => new EventSource("${url}events"),
  () => new FontFace("f", "url(${url}font)").load(),
  () => new Worker("data:text/javascript,fetch('${url}nested', {mode: 'no-cors'}).catch(() => {})"),
];
for (const way of ways) Promise.resolve().then(way).catch(() => {});
self.postMessage({ started: true });
// Swallows the ending, so that the worker lives on until the time limit.
JSON.stringify = () => "";`;

testAfresh(
  "opening a link compiles and never runs, and Run reaches no site",
  async ({ app, page }) => {
    const other = await startHost();
    const script = JSON.stringify(`{${reach(app.host.url)}}{${reach(other.url)}}`);
    await app.open({
      source: `import js, time\nprint("ran")\njs.eval(${script})\nprint("tried")\ntime.sleep(1)\n`,
    });
    await expect(app.output).toContainText("Nothing runs until you ask");
    await app.run();
    await expect(app.output).toContainText("tried");
    // Python keeps its worker busy, so the same attempts are also made where they have time to finish.
    await page.evaluate(async (code) => {
      const { Worker } = document.querySelector("iframe").contentWindow;
      const worker = new Worker(`data:text/javascript,${encodeURIComponent(code)}`, {
        type: "module",
      });
      await new Promise((resolve) => setTimeout(resolve, 2000));
      worker.terminate();
    }, JSON.parse(script));
    expect(other.requests).toEqual([]);
    expect(
      app.host.requests.filter((path) =>
        /\/(fetch|import|script|socket|events|font|nested)$/.test(path),
      ),
    ).toEqual([]);
    // The same script does get through from a page with no policy.
    other.overrides.set("/bare", "<p>bare");
    await page.goto(`${other.url}bare`);
    await page.evaluate(
      (code) => new Worker(`data:text/javascript,${encodeURIComponent(code)}`),
      reach(other.url),
    );
    await expect.poll(() => other.requests).toContain("/fetch");
    other.stop();
  },
);

testAfresh("Run sees no storage, and cannot alter a later compile or run", async ({ app }) => {
  const source = `import builtins, js, os
print(js.origin, os.path.exists("/tmp/left"), hasattr(builtins, "left"))
for way in "indexedDB.open('x')", "caches.keys()", "localStorage.length":
    try:
        js.eval(way)
        print("reached", way)
    except Exception:
        pass
open("/tmp/left", "w").close()
builtins.left = builtins.compile = None
`;
  await app.open({ source });
  for (const addition of ["first", "second"]) {
    await app.run();
    await expect(app.output.locator("pre")).toHaveText(["null False False"]);
    await app.source.press("ControlOrMeta+End");
    await app.source.pressSequentially(`${addition} = 1\n`);
    await expect(app.region("Original")).toContainText(addition);
  }
});

test("what a run sends back is checked", async ({ app }) => {
  await app.open({ source: `import js\njs.eval("postMessage({ending: '{\\"steps\\": 5}'})")\n` });
  await app.run();
  await expect(app.output).toContainText("sent the page something unexpected");
});

test("names, constants and messages are drawn as text", async ({ app, page }) => {
  const markup = "<img src=x onerror=alert(1)>";
  await app.open({
    source: `def f():\n    print("${markup}")\n    raise KeyError("${markup}")\n`,
    call: "f()",
    function: markup,
    made: { opsplit: markup },
  });
  await app.run();
  for (const place of [
    app.region("Original"),
    app.output,
    page.locator(".notices"),
    app.group().locator(".remarks"),
  ])
    await expect(place).toContainText(markup);
  await expect(page.locator("img[src]")).toHaveCount(0);
});
