// What the Python package shows, as a browser and a notebook draw it.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { expect, test } from "@playwright/test";
import { root } from "../../scripts/pyodide.mjs";
import { startHost } from "../browser/host.mjs";

const tools = process.env.OPSPLIT_TOOLS ?? `${root}build/tools`;
const isSweep = Boolean(process.env.OPSPLIT_SWEEP);

const FUNCTION = `import opsplit
def scale(x):
    y = abs(x)
    opsplit.graph_break()
    return str(y) + "</script><b>"
`;

const MODEL = `import sys, torch, opsplit
def f(x):
    y = x.sin()
    print(y.shape, file=sys.stderr)
    return y + 1
with opsplit.capture() as captured:
    torch.compile(f, backend="eager")(torch.ones(2, 2))
captured.save("capture.html")
print(captured.link(sys.argv[1]))
`;

const region = (page, name) => page.getByRole("region", { name, exact: true });

function folderWith(files) {
  const folder = test.info().outputPath();
  mkdirSync(folder, { recursive: true });
  for (const [name, text] of Object.entries(files)) writeFileSync(`${folder}/${name}`, text);
  return folder;
}

/** As its browser it has echo, which prints the address that it is asked to open. */
function python(environment, cwd, ...words) {
  const env = { ...process.env, BROWSER: "echo", TMPDIR: cwd };
  const options = { cwd, env, encoding: "utf8", stdio: "pipe" };
  return execFileSync(`${tools}/${environment}/bin/python`, words, options).trim();
}

/** A click on the line's number sets a break, for which the core must run. */
async function expectLivePage(page) {
  await expect(region(page, "Rewritten")).toContainText("torch_dynamo_resume_in_scale_at_4");
  await expect(page.getByRole("textbox", { name: "Source" })).toContainText('"</script><b>"');
  await page.locator(".cm-lineNumbers").getByText("3", { exact: true }).click();
  await expect(region(page, "Rewritten")).toContainText("torch_dynamo_resume_in_scale_at_3");
}

test("show(f) and python -m opsplit open a working page", async ({ page }) => {
  const folder = folderWith({ "scale.py": FUNCTION });
  for (const words of [
    ["-c", "import opsplit, scale; opsplit.show(scale.scale)"],
    ["-m", "opsplit", "scale.py"],
  ]) {
    await page.goto(python("packaging", folder, ...words));
    await expectLivePage(page);
  }
  await page.goto(
    python("packaging", folder, "-c", "import opsplit, scale; opsplit.show(scale.scale, at=14)"),
  );
  await expect(region(page, "Rewritten")).toContainText("torch_dynamo_resume_in_scale_at_3");
});

for (const torch of ["torch-2.10", "torch-2.14"])
  test(`a capture under ${torch} opens as a file and as a link`, async ({ page }) => {
    test.skip(!isSweep, "It needs PyTorch.");
    const host = await startHost();
    const folder = folderWith({ "model.py": MODEL });
    for (const address of [
      python(torch, folder, "model.py", host.url),
      `file://${folder}/capture.html`,
    ]) {
      await page.goto(address);
      await page.getByRole("checkbox", { name: "Unfold" }).check();
      await expect(region(page, "Rewritten")).toContainText("torch.Size([2, 2])");
      await expect(page.getByRole("textbox", { name: "Source" })).toContainText("y = x.sin()");
      await expect(page.getByText(/Failed to trace builtin operator/).first()).toBeVisible();
    }
    host.stop();
  });

function notebookOf(source) {
  const cell = {
    cell_type: "code",
    id: "a",
    source,
    metadata: {},
    outputs: [],
    execution_count: null,
  };
  const kernelspec = { name: "python3", display_name: "Python 3" };
  return JSON.stringify({
    cells: [cell],
    metadata: { kernelspec },
    nbformat: 4,
    nbformat_minor: 5,
  });
}

/** It listens on loopback, and keeps all its files in the folder. */
async function startJupyter(cwd) {
  const bin = `${tools}/notebook/bin`;
  const env = { ...process.env, PATH: `${bin}:${process.env.PATH}`, HOME: cwd };
  const words = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0"];
  const server = spawn(`${bin}/jupyter-notebook`, words, { cwd, env });
  for await (const line of createInterface(server.stderr)) {
    const [address] = line.match(/http:\/\/127\.0\.0\.1:\d+\/\S*token=\w+/) ?? [];
    if (!address) continue;
    setImmediate(() => server.stderr.resume());
    return { server, address: new URL(address) };
  }
  throw new Error("Jupyter did not start.");
}

test("show(f) appears inline in a real notebook, and needs nothing of the kernel's machine", async ({
  page,
}) => {
  test.skip(!isSweep, "It needs Jupyter.");
  const folder = folderWith({ "demo.ipynb": notebookOf(`${FUNCTION}opsplit.show(scale)`) });
  const { server, address } = await startJupyter(folder);
  try {
    const fetchedByFrame = [];
    page.on("request", (request) => {
      if (request.frame() !== page.mainFrame() && !/^(data|blob):/.test(request.url()))
        fetchedByFrame.push(request.url());
    });
    await page.goto(new URL(`/notebooks/demo.ipynb${address.search}`, address).href);
    await page.getByText("opsplit.show(scale)").click();
    await page.locator('.jp-Notebook-ExecutionIndicator[data-status="idle"]').waitFor();
    await page.keyboard.press("Control+Enter");
    await expectLivePage(page.frameLocator('iframe[title="opsplit"]'));
    expect(fetchedByFrame).toEqual([]);
  } finally {
    server.kill();
    await once(server, "exit");
  }
});
