// The files that the page hands out. Each is made from the view as it is when it is asked for.

import { standaloneOf } from "../engine/core";
import { page } from "../page";
import type { Column, Outcome } from "../state/document";
import { messageOf } from "../state/notices";
import { BLANK, toSaved, type View } from "../state/view";
import { reproducerOf } from "./reproducer";
import { pageWith, viewerLicences } from "./saved-page";
import { viewWithCode } from "./with-code";

export interface Download {
  label: string;
  isOfferedFor: (outcome: Outcome) => boolean;
  /** What follows the document's name in the file's. */
  ending: (python: string) => string;
  contents: (outcome: Outcome) => BlobPart | Promise<BlobPart>;
}

const canRun = ({ report }: Outcome): boolean => Boolean(report.runnable);
// opsplit.show(f) gives a function's code alone, which is no program.
const isProgram = ({ report }: Outcome): boolean => report.functions[0]?.name === "<module>";

export const DOWNLOADS: Download[] = [
  {
    label: "Rewritten .pyc",
    isOfferedFor: canRun,
    ending: (python) => `.${python}.pyc`,
    contents: standaloneOf,
  },
  {
    label: "JSON report",
    isOfferedFor: () => true,
    ending: (python) => `.${python}.json`,
    contents: ({ report }) => JSON.stringify(report, null, 1),
  },
  {
    label: "Reproducer .py",
    isOfferedFor: (outcome) => canRun(outcome) && isProgram(outcome),
    ending: (python) => `_repro_${python.replace(".", "")}.py`,
    contents: (outcome) => reproducerOf(outcome, outcome.doc.view.peek().call),
  },
];

export function save({ file }: View, ending: string, contents: BlobPart): void {
  const link = document.createElement("a");
  link.download = (file.replace(/\.[^.]*$/, "") || "opsplit") + ending;
  link.href = URL.createObjectURL(new Blob([contents]));
  link.click();
  setTimeout(URL.revokeObjectURL, 60_000, link.href);
  page.notices.dismiss("download");
}

function sayNothingWasSaved(error: unknown): void {
  page.notices.notifyError("download", `Nothing was saved. ${messageOf(error)}`);
}

/** People run these files, so they hold the page's own compilation wherever it can make one. */
async function outcomeFor(column: Column, download: Download): Promise<Outcome> {
  const outcome = await (IS_VIEWER ? column.settled() : column.trusted());
  if (!outcome) throw new Error(column.trouble.peek()?.message ?? "The view has changed.");
  if (!download.isOfferedFor(outcome)) throw new Error("This code cannot be run.");
  return outcome;
}

export async function startDownload(column: Column, download: Download): Promise<void> {
  try {
    const outcome = await outcomeFor(column, download);
    const second = column.doc.role === "second" && !outcome.view.file ? "_second" : "";
    save(
      outcome.view,
      second + download.ending(outcome.report.python),
      await download.contents(outcome),
    );
  } catch (error) {
    sayNothingWasSaved(error);
  }
}

export function saveView(): void {
  const view = page.main.view.peek();
  save(view, ".view.json", JSON.stringify(toSaved(view), null, 1));
}

export async function saveWebPage(): Promise<void> {
  try {
    const shown = await viewWithCode(page.main);
    // A saved page that saves itself again keeps the lessons and recordings that it has.
    const making = IS_VIEWER ? undefined : await import("../lessons/make-handout");
    save(shown, ".html", await pageWith(shown, await making?.handoutFor(shown)));
  } catch (error) {
    sayNothingWasSaved(error);
  }
}

export function saveViewerLicences(): void {
  save(BLANK, "-licenses.txt", viewerLicences());
}
