// Markdown in which text stays text, and which is cut to fit.

/** Text that goes inside a code fence. With a summary, it is folded under that. */
export interface Block {
  text: string;
  language?: string;
  summary?: string;
  /** How much more room it gets than other blocks. */
  weight?: number;
}

/** A string is Markdown as it stands, so it must hold nothing that a user wrote. */
export type Paragraph = string | Block;

const CUT = "[cut to fit]";

/** Longer than any run of backticks in the text, so that nothing in it can end the block. */
function fenceFor(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length), 2);
  return "`".repeat(longest + 1);
}

function render({ text, language = "text", summary, weight = 1 }: Block, room: number): string {
  const most = room * weight;
  const kept = text.length > most ? `${text.slice(0, most).toWellFormed()}\n${CUT}` : text;
  const fence = fenceFor(kept);
  const fenced = `${fence}${language}\n${kept.replace(/\n$/, "")}\n${fence}`;
  return summary ? `<details><summary>${summary}</summary>\n\n${fenced}\n\n</details>` : fenced;
}

/** The longest blocks are cut until the whole has at most that many characters. */
export function markdownOf(paragraphs: Paragraph[], mostCharacters: number): string {
  for (let room = mostCharacters; ; room = Math.floor(room * 0.9)) {
    const whole = paragraphs
      .map((one) => (typeof one === "string" ? one : render(one, room)))
      .join("\n\n");
    if (whole.length <= mostCharacters || room === 0) return whole;
  }
}
