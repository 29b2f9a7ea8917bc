// How Run tells a part of the output that varies by itself from a real difference.
import { expect, test } from "vitest";
import { Pattern } from "../../web/src/run/pattern";

function learnt(first, ...others) {
  const pattern = new Pattern(first);
  for (const other of others) pattern.learn(other);
  return pattern;
}

test.each([
  ["id 7 of 3\n", true],
  ["id -0x7f of 3\n", true],
  ["id 7 of 4\n", false],
  ["id None of 3\n", false],
  ["id 7 of 3\nenter\n", false],
  ["id 7 8 of 3\n", false],
  ["", false],
])("a varying number excuses only itself: %j", (text, matches) => {
  expect(learnt("id 8210 of 3\n", "id 9934 of 3\n").matches(text)).toBe(matches);
});

test("an order that varies excuses its own words", () => {
  const pattern = learnt("[cat, dog, owl] 3", "[dog, cat, owl] 3", "[cat, owl, dog] 3");
  expect(pattern.matches("[owl, dog, cat] 3")).toBe(true);
  expect(pattern.matches("[owl, dog, cat] 4")).toBe(false);
});

test("a stretch whose length varies leaves what is around it to be compared", () => {
  const pattern = learnt("start\nend 1\n", "start\nodd address\nend 1\n");
  expect(pattern.matches("start\nodd\nend 1\n")).toBe(true);
  expect(pattern.matches("start\nodd\nend 2\n")).toBe(false);
  expect(pattern.matches("begin\nend 1\n")).toBe(false);
});

test("a text that never varied matches only itself", () => {
  const pattern = learnt("a b", "a b");
  expect([pattern.hasVaried, pattern.matches("a b"), pattern.matches("a  b")]).toEqual([
    false,
    true,
    false,
  ]);
});

test("thousands of addresses do not hide one real difference", () => {
  const lines = (seed, odd) =>
    Array.from({ length: 20_000 }, (_, n) => `${n === odd ? "odd" : "row"} ${n * 8 + seed}`).join(
      "\n",
    );
  const pattern = learnt(lines(1), lines(2));
  expect([pattern.matches(lines(3)), pattern.matches(lines(3, 777))]).toEqual([true, false]);
});
