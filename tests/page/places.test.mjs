// A break on any instruction is found again after a statement is put above it.
import { expect, test } from "vitest";
import { load } from "../../build/dist/index.js";
import { boot, pythons } from "../../scripts/pyodide.mjs";
import { findBreaks } from "../../web/src/engine/places";

const SOURCE = `def work(items, log):
    for x in items:
        log.append(abs(x) + abs(x))
    try:
        r = 10 / x
    except ZeroDivisionError as e:
        log.append(str(e))
        r = -1
    finally:
        log.append(len(log))
    return r
`;
const COMPILE = `import importlib.util, marshal
lambda text: importlib.util.MAGIC_NUMBER + bytes(12) + marshal.dumps(compile(text, "s", "exec"))`;

test.each(process.env.SWEEP ? pythons : ["3.13"])("on %s", async (python) => {
  const core = await load();
  const compile = (await boot(python)).runPython(COMPILE);
  const disOf = (source) => {
    const pyc = compile(source).toJs();
    return (name) => core.dis(pyc, { function: name });
  };
  const [before, after] = [SOURCE, SOURCE.replace(":\n", ":\n    print(1)\n")].map(disOf);
  const [old, moved] = [before, after].map((dis) => dis("work").functions[0].instructions);
  const wanted = old.filter(({ position: [line] }) => line !== 1);
  const breaks = wanted.map(({ offset }) => ({ python, function: "work", offset }));
  const followed = findBreaks(breaks, before, true).map(({ place }, index) => ({
    ...breaks[index],
    place: { ...place, line: place.line + 1 },
  }));
  expect(findBreaks(followed, after, true).map((found) => found?.offset)).toEqual(
    moved.slice(-wanted.length).map(({ offset }) => offset),
  );
});
