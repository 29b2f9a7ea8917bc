// Each limit from just below and just above, natively under caps, and in WebAssembly.
import { writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { command, core, OPSPLIT, scratchFolder } from "./support.mjs";

const folder = scratchFolder();
const MB = 1 << 20;
const bytes = (...parts) =>
  Buffer.concat(
    parts.map((part) => (typeof part === "string" ? Buffer.from(part, "latin1") : part)),
  );
const word = (number) => Buffer.from(Uint32Array.of(number).buffer);
const assembly = (...lines) => ["opsplit-assembly 1", "python 3.12", ...lines].join("\n");

/** A module whose one constant is those marshalled bytes. */
function holding(constant) {
  const model = Buffer.from(core.asm(assembly("code @0 m", "RETURN_CONST ..."))).toString("latin1");
  // Nothing before the constants is numbered, so the references in `constant` count from its start.
  const [before] = model.split(")\x01.");
  return bytes(
    before,
    ")\x01",
    constant,
    ")\0)\0s\0\0\0\0z\x01fz\x01mz\x01m",
    word(1),
    "s\x01\0\0\0\xf8s\0\0\0\0",
  );
}

const ofSize = (size) => {
  const length = size - holding("s1234").length;
  return holding(bytes("s", word(length), Buffer.alloc(length)));
};
// The code object and its constants are two levels.
const nested = (levels) => holding(`${")\x01".repeat(levels - 3)}N`);
const nestedLiteral = (levels) =>
  assembly("code @0 m", `RETURN_CONST ${"(".repeat(levels - 3)}None${",)".repeat(levels - 3)}`);
const nestedCode = (count) =>
  assembly(
    ...Array.from(
      { length: count },
      (_, n) => `code @${n} f\nRETURN_CONST ${n + 1 < count ? `@${n + 1}` : "None"}`,
    ),
  );
const breaks = (count) =>
  core.asm(
    assembly(
      "code @0 f",
      "RESUME 0 at 1",
      "LOAD_GLOBAL graph_break flags 1\nCALL 0\nPOP_TOP\n".repeat(count),
      "RETURN_CONST None",
    ),
  );
const log = (size) => " 1 0 RESUME 0\n   2 RETURN_CONST 0 (None)\n".padEnd(size, "other output\n");
const doubling = holding(
  bytes(
    ")\x3d\xa9\x01N",
    ...Array.from({ length: 60 }, (_, n) => bytes("\xa9\x02r", word(n), "r", word(n))),
  ),
);

const CORES = {
  native(name, input, options) {
    writeFileSync(`${folder}/input`, input);
    const words = [
      name,
      `${folder}/input`,
      ...Object.keys(options).map((key) => `--${key}`),
      ...(/dis|explore|decompile|breaks/.test(name) ? [] : ["-o", "/dev/null"]),
    ];
    const { status, stderr } = command("bash", [
      "-c",
      'ulimit -v 600000 -t 20 && exec "$@"',
      "-",
      OPSPLIT,
      ...words,
    ]);
    return status === 0 ? "done" : `${status}: ${stderr}`;
  },
  wasm(name, input, options) {
    const { status, message } = core.run(name, input, options);
    return status === "ok" ? "done" : `2: ${message}`;
  },
};

test("diff has the limits of both its files, and shared constants cost it little", () => {
  for (const input of [nested(2000), doubling, core.asm(nestedCode(999))])
    expect(core.diff(input, input).verdict).toBe("identical");
  expect(() => core.diff(nested(2001), nested(2000))).toThrow(/limit of 2,000/);
  expect(() => core.diff(doubling, ofSize(64 * MB + 1))).toThrow(/limit of 64 MB/);
});

test("diff lines up every row of two long listings that have nothing in common", () => {
  const long = (name) =>
    core.asm(assembly("code @0 f", `DELETE_GLOBAL ${name}\n`.repeat(20000), "RETURN_CONST None"));
  const [{ rows }] = core.diff(long("a"), long("b"), { function: "f" }).functions;
  for (const side of ["old", "new"])
    expect(rows.filter((row) => row[side] !== null)).toHaveLength(20001);
});

describe.each(Object.keys(CORES))("%s", (kind) => {
  const run = (name, input, options = {}) => CORES[kind](name, input, options);

  test.each([
    ["a .pyc of 64 MB", "rewrite", ofSize, 64 * MB, /limit of 64 MB/],
    ["a log of 64 MB", "dis", log, 64 * MB, /limit of 64 MB/, { log: true }],
    ["the breaks of a log of 64 MB", "breaks", log, 64 * MB, /limit of 64 MB/],
    ["objects 2,000 deep, as Python", "decompile", nested, 2000, /limit of 2,000/],
    ["objects 2,000 deep, rewritten", "rewrite", nested, 2000, /limit of 2,000/],
    ["objects 2,000 deep, as text", "text", nested, 2000, /limit of 2,000/],
    ["objects 2,000 deep, explored", "explore", nested, 2000, /limit of 2,000/],
    ["a literal 2,000 deep", "asm", nestedLiteral, 2000, /limit of 2,000/],
    ["code 999 deep", "asm", nestedCode, 999, /limit of 2,000/],
    ["998 breaks in a row", "split", breaks, 998, /limit of 2,000/],
  ])("%s", (_, name, make, limit, message, options) => {
    expect(run(name, make(limit), options)).toBe("done");
    expect(run(name, make(limit + 1), options)).toMatch(new RegExp(`^2: .*${message.source}`));
  });

  test("the deepest code can be split, shown and written as text", () => {
    for (const name of ["rewrite", "explore", "text"])
      expect(run(name, core.asm(nestedCode(999)))).toBe("done");
  });

  test("a few bytes that declare a huge length cost little", () => {
    for (const type of "(s[ul>")
      expect(run("rewrite", holding(bytes(type, word(2 ** 31 - 1))))).toMatch(/^2: .*cut short/);
    expect(
      run(
        "asm",
        assembly("code @0 f", "LOAD_CONST 1", "UNPACK_SEQUENCE 2000000000", "RETURN_VALUE"),
      ),
    ).toMatch(/^2: .*limit/);
    expect(run("dis", " 1 0 LOAD_CONST 2000000000 (1)\n 2 RETURN_VALUE", { log: true })).toMatch(
      /^2: /,
    );
  });

  test("references that double sixty times cost little", () => {
    for (const name of ["rewrite", "dis", "explore"]) expect(run(name, doubling)).toBe("done");
    for (const name of ["text", "decompile"]) expect(run(name, doubling)).toMatch(/^2: .*limit/);
  });
});
