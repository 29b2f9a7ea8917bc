// The package and the C library, installed outside the checkout.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { boot, command, evaluate, manifest, root, scratchFolder, succeed } from "./support.mjs";

const folder = scratchFolder();

// The files as they are now, committed or not. The tools are shared, to save downloading them.
function repository() {
  const cwd = `${folder}/repository`;
  for (const name of [
    "core",
    "docs",
    "scripts",
    "wasm",
    "web",
    "build.sh",
    "LICENSE",
    "package.json",
    "package-lock.json",
    "tsconfig.json",
    ".gitignore",
  ])
    cpSync(root + name, `${cwd}/${name}`, { recursive: true });
  succeed(
    "sh",
    [
      "-c",
      "git init -q && git add . && git -c user.name=test -c user.email=test@example.invalid commit -qm test",
    ],
    { cwd },
  );
  return `git+file://${cwd}`;
}

const tarball = () => root + succeed("./build.sh", ["package"], { cwd: root }).trim();

// Installing from git builds everything again, so only the sweep does that.
const SOURCES = process.env.OPSPLIT_SWEEP ? [tarball, repository] : [tarball];

describe.each(SOURCES.map((source) => [source.name, source]))("from a %s", (name, source) => {
  const cwd = `${folder}/from-${name}`;
  const explorer = `${cwd}/node_modules/.bin/opsplit-explorer`;

  beforeAll(() => {
    mkdirSync(cwd);
    writeFileSync(`${cwd}/package.json`, '{"type": "module"}');
    cpSync(`${root}docs/examples/split.mjs`, `${cwd}/split.mjs`);
    const env = { OPSPLIT_TOOLS: `${root}build/tools`, ...process.env, NODE_ENV: undefined };
    succeed("npm", ["install", "--no-audit", "--no-fund", "--prefer-offline", source()], {
      cwd,
      env,
    });
  });

  test("the documented example runs under Node, and bundled", () => {
    const printed = succeed("node", ["split.mjs"], { cwd });
    expect(printed).toMatch(
      /^f\ntorch_dynamo_resume_in_f_at_1\n.*___stack0\n.*NULL.*: pushed again\n/,
    );
    writeFileSync(
      `${cwd}/vite.config.js`,
      'export default { build: { lib: { entry: "split.mjs", formats: ["es"], fileName: "bundle" } } };',
    );
    succeed(`${root}node_modules/.bin/vite`, ["build"], { cwd });
    expect(succeed("node", ["dist/bundle.js"], { cwd })).toBe(printed);
  });

  test("it has types", () => {
    const check = (type) => {
      writeFileSync(
        `${cwd}/use.ts`,
        `import { load } from "opsplit";\nexport const names: ${type}[] = (await load()).about().pythons;`,
      );
      return command(
        `${root}node_modules/.bin/tsc`,
        ["--noEmit", "--strict", "--module", "nodenext", "use.ts"],
        { cwd },
      ).stdout;
    };
    expect(check("string")).toBe("");
    expect(check("number")).toMatch(/not assignable/);
  });

  test("opsplit-explorer serves the page, its licences and the file", async () => {
    writeFileSync(`${cwd}/my file.py`, "x = 1\n");
    const server = spawn(explorer, ["--port", "0", "my file.py"], { cwd });
    onTestFinished(() => server.kill());
    const address = String(await once(server.stdout, "data")).trim();
    const body = async (path) =>
      (await (await once(get(new URL(path, address)), "response"))[0].toArray()).join("");
    expect(address).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/\?open=my%20file\.py$/);
    expect(await body("")).toContain("<title>opsplit");
    expect(await body("opened-file")).toBe("x = 1\n");
    for (const words of ["Dave Gamble", "Mozilla Public License", "PYTHON SOFTWARE FOUNDATION"])
      expect(await body("licenses.txt")).toContain(words);
    expect(await body("licenses-npm.txt")).toContain("preact");
  });

  test("its --help, --version and misuse", () => {
    expect(succeed(explorer, ["--version"])).toBe(`opsplit-explorer ${manifest.version}\n`);
    expect(succeed(explorer, ["--help"])).toMatch(/^Usage: opsplit-explorer/);
    expect(command(explorer, ["missing.py"])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("missing.py"),
    });
  });
});

test("the documented C example builds with pkg-config, and its output runs", async () => {
  const prefix = `${folder}/prefix`;
  const env = {
    ...process.env,
    PKG_CONFIG_PATH: `${prefix}/lib/pkgconfig`,
    LD_LIBRARY_PATH: `${prefix}/lib`,
  };
  succeed("./build.sh", ["install", prefix], { cwd: root });
  const flags = succeed("pkg-config", ["--cflags", "--libs", "opsplit"], { env }).trim().split(" ");
  succeed("cc", [
    "-std=c11",
    "-Wall",
    "-Werror",
    `${root}docs/examples/greet.c`,
    "-o",
    `${folder}/greet`,
    ...flags,
  ]);
  const pyc = succeed(`${folder}/greet`, ["3.12"], { env, encoding: "buffer" });
  expect(evaluate(await boot("3.12"), pyc, "greet('you')")).toBe("'hello, you'");
  const exported = succeed("nm", ["-D", "--defined-only", `${prefix}/lib/libopsplit.so`])
    .match(/\w+$/gm)
    .sort();
  expect(exported).toEqual(
    readFileSync(`${prefix}/include/opsplit.h`, "utf8")
      .match(/opsplit_\w+(?=\()/g)
      .sort(),
  );
});
