// What stays the same in a text from run to run, learnt word by word. One printed address then
// excuses that word, and nothing else:
//
//   seen      id 8210 of 3      id 9934 of 3
//   matches   id 7770 of 3      but neither "id 7770 of 4" nor "id None of 3"
import { diffArrays } from "diff";

// Lining up two texts takes time by the square of this.
const MOST_EDITS = 2000;

const wordsOf = (text: string): string[] => text.match(/-?\d[\w.]*|\w+|./gsu) ?? [];
const isNumber = (word: string): boolean => /^-?[\da-fx.]+$/i.test(word);

/** From the strictest to the loosest. "any" is a stretch of any length, even none. */
const FREEDOMS = ["same", "number", "word", "any"] as const;
type Freedom = (typeof FREEDOMS)[number];

interface Part {
  word: string;
  freedom: Freedom;
}

/** The words from `start` up to `end` of one text, and what the other has in their place. */
interface Change {
  start: number;
  end: number;
  instead: string[];
}

function oneChange(own: string[], other: string[]): Change {
  const most = Math.min(own.length, other.length);
  let [before, after] = [0, 0];
  while (before < most && own[before] === other[before]) before++;
  while (before + after < most && own.at(-1 - after) === other.at(-1 - after)) after++;
  const instead = other.slice(before, other.length - after);
  return { start: before, end: own.length - after, instead };
}

function changesBetween(own: string[], other: string[]): Change[] {
  if (own.length === other.length) return [{ start: 0, end: own.length, instead: other }];
  const pieces = diffArrays(own, other, { maxEditLength: MOST_EDITS });
  if (!pieces) return [oneChange(own, other)];
  let open: Change = { start: 0, end: 0, instead: [] };
  const changes = [open];
  for (const { added, removed, value } of pieces) {
    if (added) open.instead = open.instead.concat(value);
    else if (removed) open.end += value.length;
    else {
      const start = open.end + value.length;
      open = { start, end: start, instead: [] };
      changes.push(open);
    }
  }
  return changes;
}

function fits({ word, freedom }: Part, other: string): boolean {
  return word === other || freedom === "word" || (freedom === "number" && isNumber(other));
}

/** As a file name is matched against stars: on a misfit, the last stretch takes one more word. */
function partsMatch(parts: Part[], words: string[]): boolean {
  let stretch: { next: number; upTo: number } | undefined;
  let [next, at] = [0, 0];
  while (at < words.length) {
    const part = parts[next];
    if (part?.freedom === "any") {
      next++;
      stretch = { next, upTo: at };
    } else if (part && fits(part, words[at] as string)) {
      next++;
      at++;
    } else if (stretch) {
      stretch.upTo++;
      [next, at] = [stretch.next, stretch.upTo];
    } else return false;
  }
  return parts.slice(next).every(({ freedom }) => freedom === "any");
}

export class Pattern {
  readonly #words: string[];
  /** By word, for those that have varied. */
  readonly #freedoms = new Map<number, Freedom>();
  /** The words before which others have come. */
  readonly #insertions = new Set<number>();

  constructor(text: string) {
    this.#words = wordsOf(text);
  }

  get hasVaried(): boolean {
    return this.#freedoms.size + this.#insertions.size > 0;
  }

  #loosen(index: number, freedom: Freedom): void {
    const known = this.#freedoms.get(index) ?? "same";
    if (FREEDOMS.indexOf(freedom) > FREEDOMS.indexOf(known)) this.#freedoms.set(index, freedom);
  }

  /** Takes in what the same program gave another time. */
  learn(text: string): void {
    for (const { start, end, instead } of changesBetween(this.#words, wordsOf(text))) {
      const isWordForWord = instead.length === end - start;
      if (!isWordForWord) this.#insertions.add(start);
      for (let index = start; index < end; index++) {
        const [own = "", other = ""] = [this.#words[index], instead[index - start]];
        if (!isWordForWord) this.#loosen(index, "any");
        else if (own !== other)
          this.#loosen(index, isNumber(own) && isNumber(other) ? "number" : "word");
      }
    }
  }

  matches(text: string): boolean {
    const parts: Part[] = [];
    for (let index = 0; index <= this.#words.length; index++) {
      const word = this.#words[index];
      if (this.#insertions.has(index)) parts.push({ word: "", freedom: "any" });
      if (word !== undefined) parts.push({ word, freedom: this.#freedoms.get(index) ?? "same" });
    }
    return partsMatch(parts, wordsOf(text));
  }
}
