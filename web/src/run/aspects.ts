// The aspects in which two runs are compared, each read as a text.
import type { Transcript } from "./transcript";

// Only the end of a very long traceback is kept, so only that is compared.
const MOST_LINES = 1000;

/** As in <object at 0x8f2a10>. Objects lie at other addresses in the two runs. */
const blurred = (text = ""): string => text.replace(/ at 0x[0-9a-f]{5,}(?=>|; |, file )/g, "");

export const READINGS = {
  output: ({ output }: Transcript) => blurred(output),
  result: ({ result, exit = "" }: Transcript) => `${blurred(result)}\n${blurred(exit)}`,
  exception: ({ exceptions = [] }: Transcript) =>
    blurred(exceptions.map(({ text, link }) => `${text} ${link}`).join("\n")),
  "traceback lines": ({ exceptions = [] }: Transcript) =>
    exceptions.map(({ frames }) => frames.slice(-MOST_LINES).map(({ line }) => line)).join(";"),
};

export type Aspect = keyof typeof READINGS;
export const ASPECTS = Object.keys(READINGS) as Aspect[];

export const differences = (one: Transcript, other: Transcript): Aspect[] =>
  ASPECTS.filter((aspect) => READINGS[aspect](one) !== READINGS[aspect](other));
