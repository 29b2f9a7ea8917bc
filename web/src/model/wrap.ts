// How many lines a row needs. It is worked out here, not measured, so that listings side by side
// can agree on their heights, and a long one need not be drawn to be laid out.

/** Text in the interface's type is about this wide, against as many characters of code. */
export const PROSE_WIDTH = 0.94;
/** A longer constant is cut short. The inspector shows all of it. */
export const MOST_LINES = 8;
const LEAST_ROOM = 8;

/**
 * As a browser wraps: at spaces, and within a word only if it is longer than a line. The first line
 * has room for `extra` more characters.
 */
export function linesFor(text: string, characters: number, extra = 0): number {
  const room = Math.max(LEAST_ROOM, Math.floor(characters));
  if (text.length <= room + extra) return 1;
  let lines = 1;
  let used = -extra;
  for (const [nth, { length }] of text.split(" ").entries()) {
    if (nth > 0 && used + length > room) {
      lines++;
      used = 0;
    }
    const overflow = Math.max(0, Math.ceil((used + length) / room) - 1);
    lines += overflow;
    used += length - overflow * room + 1;
  }
  return lines;
}

export const linesForProse = (text: string, characters: number): number =>
  linesFor(text, characters / PROSE_WIDTH);

/** The line on which each row starts and, last, the number of lines in all. */
export function topsOf(count: number, linesAt: (row: number) => number): number[] {
  const tops = [0];
  for (let row = 0; row < count; row++) tops.push((tops[row] as number) + linesAt(row));
  return tops;
}
