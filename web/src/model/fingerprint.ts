import type { Listing } from "../../../wasm/report";

/** Changes with the instructions up to that offset, but not with where their jumps lead. */
export function fingerprint({ instructions }: Listing, offset: number): string {
  let hash = 0x811c9dc5;
  for (const { op, meaning = "", target } of instructions.filter((one) => one.offset <= offset))
    for (const character of target === undefined ? op + meaning.replace(/, line \d+>$/, "") : op)
      hash = Math.imul(hash ^ character.charCodeAt(0), 0x01000193);
  return (hash >>> 0).toString(36);
}
