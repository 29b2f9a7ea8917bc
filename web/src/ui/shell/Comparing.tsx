// Starting a comparison of two programs or two runs, and ending it.
import type { JSX } from "preact";
import { chosenFiles } from "../../engine/files";
import { compareWithCopy, compareWithFiles } from "../../engine/opening";
import { page } from "../../page";
import { isRecord } from "../../state/input";
import { pickFiles } from "../controls/pick-files";

function pickSecond(): void {
  pickFiles((files) => compareWithFiles(page, chosenFiles(files)));
}

function startWithCopy(): void {
  compareWithCopy(page);
  requestAnimationFrame(() =>
    document.querySelector<HTMLElement>(".editor.second .cm-content")?.focus(),
  );
}

/** One button for both, so that the keyboard's focus has somewhere to stay. */
export function CompareButton(): JSX.Element {
  const isComparing = page.second.value !== undefined;
  const start = IS_VIEWER || isRecord(page.main.kind.value) ? pickSecond : startWithCopy;
  return (
    <button type="button" onClick={isComparing ? () => page.stopComparing() : start}>
      {isComparing ? "Stop comparing" : "Compare with…"}
    </button>
  );
}

/** In the bar of the second source. */
export function ComparisonControls(): JSX.Element {
  return (
    <button type="button" aria-label="Open a file to compare with" onClick={pickSecond}>
      Open…
    </button>
  );
}
