// The same calls must give the same behaviour on each version.
import { beforeAll, describe, expect, test } from "vitest";
import { boot, core, corpus, evaluate, pythons } from "./support.mjs";

const x = { local: "x" };
const three = (f) => f.constant("1").constant("2").constant("3");

// What builds the body of f(x), the expression to try, and what that prints and gives.
const CASES = {
  "plain and keyword calls": [
    (f) => f.load("global", "int").callable().load("local", "x").constant("2").call(2, ["base"]),
    "f('101')",
    "5",
  ],
  "star calls": [
    (f) =>
      f
        .load("global", "sorted")
        .callable()
        .load("local", "x")
        .constant("'reverse'")
        .constant("True")
        .container("dict", 2)
        .callStar(true),
    "f([[1, 3, 2]])",
    "[3, 2, 1]",
  ],
  "a star call with no mapping": [
    (f) => f.load("global", "max").callable().load("local", "x").callStar(),
    "f([1, 3])",
    "3",
  ],
  "method calls": [
    (f) => f.load("local", "x").method("split").constant("','").callMethod(1),
    "f('a,b')",
    "['a', 'b']",
  ],
  "the depth of a callable": [
    (f) =>
      f
        .load("global", "repr")
        .callable()
        .load("local", "x")
        .copy(f.callableDepth(1))
        .container("tuple", 2)
        .call(1),
    "f(1)",
    "'(1, <built-in function repr>)'",
  ],
  rotate: [(f) => three(f).rotate(3).container("tuple", 3), "f(0)", "(3, 1, 2)"],
  swap: [(f) => three(f).constant("4").swap(4).container("tuple", 4), "f(0)", "(4, 2, 3, 1)"],
  copy: [(f) => three(f).copy(3).copy(1).container("list", 5), "f(0)", "[1, 2, 3, 1, 1]"],
  "slices and subscripts": [
    (f) =>
      f
        .load("local", "x")
        .constant("None")
        .constant("None")
        .constant("-1")
        .container("slice", 3)
        .load("item"),
    "f('abc')",
    "'cba'",
  ],
  "storing and deleting items": [
    (f) =>
      f
        .constant("9")
        .load("local", "x")
        .constant("0")
        .store("item")
        .load("local", "x")
        .constant("1")
        .delete("item")
        .load("local", "x"),
    "f([1, 2, 3])",
    "[9, 3]",
  ],
  "attributes and globals": [
    (f) =>
      f
        .constant("1")
        .load("local", "x")
        .store("attribute", "a")
        .load("local", "x")
        .load("attribute", "a")
        .store("global", "g")
        .load("local", "x")
        .delete("attribute", "a")
        .load("global", "g"),
    "f(f), vars(f), g",
    "(1, {}, 1)",
  ],
  "a deleted local raises on its line": [
    (f) => f.delete("local", "x").line(7).load("local", "x"),
    "f(0)",
    "UnboundLocalError on line 7",
  ],
  operators: [
    (f) =>
      f
        .load("local", "x")
        .constant("2")
        .operator("//=")
        .copy(1)
        .constant("3")
        .operator("<=")
        .constant("(1,)")
        .constant("None")
        .operator("is not")
        .container("tuple", 3),
    "f(7)",
    "(3, True, True)",
  ],
  unpacking: [(f) => f.load("local", "x").unpack(2).container("list", 2), "f('ab')", "['b', 'a']"],
  imports: [(f) => f.import("os.path").load("attribute", "sep"), "f(0)", "'/'"],
  "debug prints": [(f) => f.load("local", "x").print(), "f('seen')", "seen\n'seen'"],
  "a loop": [
    (f) => {
      const top = f.label();
      f.bind(top)
        .load("local", "x")
        .print()
        .constant("1")
        .operator("-")
        .copy(1)
        .store("local", "x")
        .jumpIf(true, top)
        .constant("None");
    },
    "f(2)",
    "2\n1\nNone",
  ],
  "closures, two deep": [
    (f) =>
      f.closure("g", (g) =>
        g
          .closure("h", (h) =>
            h
              .load("cell", "x")
              .constant("1")
              .operator("+")
              .store("cell", "x")
              .load("cell", "x")
              .return(),
          )
          .return(),
      ),
    "[h() for h in [f(5)()] * 2]",
    "[6, 7]",
  ],
  "sources of each kind": [
    (f) =>
      f
        .constant("(7, 8)")
        .store("local", "out")
        .sources({
          container: "dict",
          parts: [
            { constant: "'k'" },
            { attribute: "real", of: { item: { constant: "0" }, of: x } },
            { graphOutput: 1, local: "out" },
            { global: "int" },
          ],
        }),
    "f([3j + 1])",
    "{'k': 1.0, 8: <class 'int'>}",
  ],
  "a repeated source is read once": [
    (f) => {
      const next = { attribute: "a", of: x };
      f.sources(next, next, { container: "list", parts: [x, next] })
        .constant("1")
        .load("item")
        .container("tuple", 3);
    },
    "f(type('T', (), {'a': property(lambda _: print('read') or 4)})())",
    "read\n(4, 4, 4)",
  ],
  "a template's returns become jumps": [
    (f, pyc) =>
      f
        .constant("5")
        .store("local", "top")
        .constant("'under'")
        .template({ pyc, function: "clamp", renames: { value: "x", limit: "top" }, depth: 1 })
        .container("tuple", 2),
    "f(3), f(9)",
    "(('under', 3), ('under', 5))",
  ],
  "a template's handlers cover its placeholder": [
    (f, pyc) =>
      f
        .constant("'under'")
        .template(
          { pyc, function: "guarded", renames: { fallback: "x" }, depth: 1, placeholder: "BODY" },
          () => f.constant("1").load("local", "x").operator("/").pop(),
        )
        .container("tuple", 2),
    "f(0), f(1)",
    "(('under', 0), ('under', 'fine'))",
  ],
};

describe.each(pythons)("%s", (python) => {
  let pyodide;
  beforeAll(async () => {
    pyodide = await boot(python);
  });

  test.each(Object.keys(CASES))("%s", (name) => {
    const [write, expression, expected] = CASES[name];
    const f = core.builder(python, "f").parameter("x");
    write(f, corpus("templates", python));
    expect(evaluate(pyodide, f.return().finish(), expression)).toBe(expected);
  });
});

test("names are unique", () => {
  const f = core.builder("3.12", "f");
  expect([f.uniqueName("tmp"), f.uniqueName("tmp")]).toEqual(["tmp_0", "tmp_1"]);
});

test.each([
  [(f) => f.return(), /stack underflow/],
  [(f) => f.constant("1"), /falls off the end/],
  [(f) => f.constant("1 +").return(), /more than one literal/],
  [(f) => f.jump(f.label()), /marks no instruction/],
  [(f) => f.load("global", "g").constant("1").call(1).return(), /stack underflow/],
  [(f) => f.operator("<>"), /no operator/],
])("finish throws the first mistake: %#", (write, message) => {
  expect(() => write(core.builder("3.12", "f")).finish()).toThrow(message);
});
