// A view together with the code that was compiled from it, so that it opens without Python.
import { fromUint8Array } from "js-base64";
import { linkFor } from "../state/link";
import { view } from "../state/root";
import type { View } from "../state/view";
import { columns, isCurrent, type Outcome, settledColumns } from "./columns";

/** Past this, issue trackers stop showing an address as a link. */
export const LONGEST_RENDERED = 4000;

function withCode(shown: View, outcomes: (Outcome | undefined)[]): View {
  const compiled = outcomes.flatMap((outcome) =>
    outcome?.key.kind === "source"
      ? [[outcome.report.python, fromUint8Array(outcome.input as Uint8Array)]]
      : [],
  );
  return { ...shown, compiled: Object.fromEntries(compiled) };
}

/** With the code of every chosen version that compiles it. */
export async function viewWithCode(): Promise<View> {
  const { view: shown, results } = await settledColumns();
  return withCode(
    shown,
    results.map(({ outcome }) => outcome),
  );
}

// A link is not worth waiting for a version that is still being downloaded.
const MOST_WAIT = 1000;

/** `page` and the view's link, which carries the code if trackers would still render it. */
export async function linkToShare(page: string): Promise<string> {
  await Promise.race([settledColumns(), new Promise((wake) => setTimeout(wake, MOST_WAIT))]);
  const shown = view.peek();
  const ready = columns
    .peek()
    .map(({ outcome }) => outcome.peek())
    .filter((outcome) => outcome && isCurrent(outcome));
  const plain = page + (await linkFor({ ...shown, compiled: {} }));
  if (plain.length > LONGEST_RENDERED) return plain;
  const carrying = await linkFor(withCode(shown, ready)).catch(() => undefined);
  return carrying && (page + carrying).length <= LONGEST_RENDERED ? page + carrying : plain;
}
