// Draws a line of decompiled Python, cut where its colours change and where its expressions do.
import { pythonLanguage } from "@codemirror/lang-python";
import { classHighlighter, highlightTree } from "@lezer/highlight";
import type { JSX } from "preact";
import type { Decompiled } from "../../../../wasm/report";
import { isGeneratedName, type TextLine } from "../../model/python-lines";
import { firstPassing } from "../../model/search";

interface Token {
  from: number;
  to: number;
  look: string;
}

const highlighted = new WeakMap<Decompiled, Token[]>();

function tokensOf(decompiled: Decompiled): Token[] {
  const known = highlighted.get(decompiled);
  if (known) return known;
  const tokens: Token[] = [];
  const { text } = decompiled;
  highlightTree(pythonLanguage.parser.parse(text), classHighlighter, (from, to, look) =>
    tokens.push({ from, to, look: isGeneratedName(text.slice(from, to)) ? "tok-made" : look }),
  );
  highlighted.set(decompiled, tokens);
  return tokens;
}

const MOST_PIECES = 400;

/** `litOffsets` are the instructions whose expressions are to be marked. */
export function pythonLine(
  { text, from, decompiled, spans }: TextLine,
  litOffsets: number[],
): JSX.Element[] {
  const all = tokensOf(decompiled);
  const first = firstPassing(all.length, (nth) => (all[nth] as Token).to > from);
  const tokens = all
    .slice(first, first + MOST_PIECES)
    .filter((token) => token.from < from + text.length);
  const near = spans.slice(0, MOST_PIECES);
  const edges = [
    ...tokens.flatMap((token) => [token.from - from, token.to - from]),
    ...near.flatMap(({ start, end }) => [start, end]),
  ];
  const cuts = [...new Set([0, ...edges.filter((at) => at > 0 && at < text.length)])].sort(
    (a, b) => a - b,
  );
  return cuts.map((start, nth) => {
    const around = near.filter((span) => span.start <= start && start < span.end);
    const look =
      tokens.find((token) => token.from <= from + start && from + start < token.to)?.look ?? "";
    const isLit = around.some(({ offsets }) =>
      offsets.some((offset) => litOffsets.includes(offset)),
    );
    return (
      <span
        key={start}
        class={isLit ? `${look} marked` : look}
        data-offset={around.at(-1)?.offsets.at(-1)}
      >
        {text.slice(start, cuts[nth + 1])}
      </span>
    );
  });
}
