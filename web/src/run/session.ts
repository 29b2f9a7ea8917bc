// The run of this tab.
import { computed } from "@preact/signals";
import type { Annotations } from "../model/annotations";
import { page } from "../page";
import { perDocument } from "../state/document";
import { openCell } from "./cell";
import { type Executor, listingsOf } from "./run";
import { Session } from "./session-state";

async function loadExecutor(): Promise<Executor> {
  try {
    return await (IS_VIEWER ? import("./replay") : import("./execute"));
  } catch {
    throw new Error("The part of the page that runs code could not be downloaded. Reload it.");
  }
}

export const session = new Session(page, loadExecutor);

if (!IS_VIEWER) openCell();

/** The counts that a document's listings show, if they are wanted and still hold. */
export const countsOf = perDocument((doc) =>
  computed((): Annotations | undefined => {
    const run = session.showsCounts.value ? session.current.value : undefined;
    const { programs = [], annotated } = run ?? {};
    const own = programs.filter(({ outcome }) => outcome.doc === doc);
    if (!annotated || !own[0]) return undefined;
    return {
      python: own[0].outcome.report.python,
      at(piece, offset) {
        const program = own.find(({ side }) => (side === "original") === (piece === undefined));
        const code = program && listingsOf(program)[piece ?? 0]?.id;
        return program && annotated[programs.indexOf(program)]?.[`${code} ${offset}`];
      },
    };
  }),
);
