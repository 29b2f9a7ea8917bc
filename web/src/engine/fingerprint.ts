// Tells whether two listings hold the same instructions. Links keep these values, so they must not
// change from release to release.
import type { Instruction, Listing } from "../../../wasm/report";

/** An instruction without what moves when code is put above it: its target, or a function's line. */
export const spellingOf = ({ op, meaning = "", target }: Instruction): string =>
  target === undefined ? op + meaning.replace(/, line \d+>$/, "") : op;

/** FNV-1a. */
export function hashOf(text: string): string {
  let hash = 0x811c9dc5;
  for (const character of text) hash = Math.imul(hash ^ character.charCodeAt(0), 0x01000193);
  return (hash >>> 0).toString(36);
}

/** Of the instructions up to that offset. */
export function fingerprint({ instructions }: Listing, offset: number): string {
  const leading = instructions.filter((one) => one.offset <= offset);
  return hashOf(leading.map(spellingOf).join(""));
}

/** For code that is not known. It matches no listing. */
export const NO_FINGERPRINT = "?";
