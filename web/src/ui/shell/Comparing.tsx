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

function stopComparing(): void {
  page.stopComparing();
  requestAnimationFrame(() => document.querySelector<HTMLElement>(".compare")?.focus());
}

/** In the header for a run, and above the source for a program. */
export function CompareButton(): JSX.Element {
  const start = IS_VIEWER || isRecord(page.main.kind.value) ? pickSecond : startWithCopy;
  const isComparing = page.second.value !== undefined;
  return (
    <button type="button" class="compare" onClick={isComparing ? stopComparing : start}>
      {isComparing ? "Stop comparing" : "Compare with…"}
    </button>
  );
}

/** Above the second source. */
export function ComparisonControls(): JSX.Element {
  return (
    <>
      <button type="button" aria-label="Open a file as the second" onClick={pickSecond}>
        Open…
      </button>
      <button type="button" class="plain" aria-label="Stop comparing" onClick={stopComparing}>
        ✕
      </button>
    </>
  );
}
