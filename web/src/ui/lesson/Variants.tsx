// A lesson's assembly texts: the lines in which they differ, and buttons that load them.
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

type Props = Pick<Lesson, "variants">;

const textOf = ({ assembly }: Lesson["variants"][number]): string => assembly[0]?.text ?? "";

export function Passages({ variants }: Props): JSX.Element | null {
  const passages = differingLines(variants.map(textOf));
  if (passages.some(({ length }) => length > MOST_LINES)) return null;
  return (
    <div class="passages">
      {variants.map(({ name }, nth) => (
        <div key={nth}>
          <p class="caption">{name}</p>
          <pre>{passages[nth]?.join("\n")}</pre>
        </div>
      ))}
    </div>
  );
}

export function VariantButtons({ variants }: Props): JSX.Element {
  const loaded = page.main.view.value.assembly.map(({ text }) => text);
  return (
    <div class="controls variants">
      {variants.map((variant, nth) => (
        <button
          type="button"
          key={nth}
          aria-pressed={loaded.includes(textOf(variant))}
          onClick={() => page.main.step({ assembly: variant.assembly })}
        >
          Load the {variant.name} code
        </button>
      ))}
    </div>
  );
}
