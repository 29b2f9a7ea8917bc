// Buttons that load a lesson's assembly texts, each beside the lines in which they differ.
import type { JSX } from "preact";
import type { Lesson } from "../../lessons/course";
import { page } from "../../page";

const MOST_LINES = 6;

function differingLines(texts: string[]): string[][] {
  const all = texts.map((text) => text.split("\n"));
  const shortest = Math.min(...all.map(({ length }) => length));
  const isShared = (index: number): boolean => new Set(all.map((one) => one.at(index))).size === 1;
  let [before, after] = [0, 0];
  while (before < shortest && isShared(before)) before++;
  while (before + after < shortest && isShared(-1 - after)) after++;
  return all.map((lines) => lines.slice(before, lines.length - after).map((line) => line.trim()));
}

export function Variants({ variants }: Pick<Lesson, "variants">): JSX.Element {
  const texts = variants.map(({ assembly }) => assembly[0]?.text ?? "");
  const passages = differingLines(texts);
  const isShort = passages.every(({ length }) => length <= MOST_LINES);
  const loaded = page.main.view.value.assembly.map(({ text }) => text);
  return (
    <div class="variants">
      {variants.map(({ name, assembly }, nth) => (
        <div key={nth}>
          <button
            type="button"
            aria-pressed={loaded.includes(texts[nth] ?? "")}
            onClick={() => page.main.step({ assembly })}
          >
            Load the {name} code
          </button>
          {isShort && <pre>{passages[nth]?.join("\n")}</pre>}
        </div>
      ))}
    </div>
  );
}
