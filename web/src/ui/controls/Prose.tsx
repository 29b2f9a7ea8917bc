import type { JSX } from "preact";

/** Text in which backticks mark code. */
export function Prose({ text }: { text: string }): JSX.Element {
  return (
    <>
      {text
        .split(/(`[^`]*`)/)
        .map((part, index) =>
          index % 2 ? <code key={`${index} ${part}`}>{part.slice(1, -1)}</code> : part,
        )}
    </>
  );
}
