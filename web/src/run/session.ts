// The run of this tab.
import { effect } from "@preact/signals";
import { annotations } from "../model/annotations";
import { page } from "../page";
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
export const { start } = session;

if (!IS_VIEWER) openCell();

effect(() => {
  const run = session.showsCounts.value ? session.current.value : undefined;
  const python = run?.programs[0]?.outcome.report.python;
  if (!run?.annotated || !python) {
    annotations.value = undefined;
    return;
  }
  annotations.value = {
    python,
    at(piece, offset) {
      const side = piece === undefined ? "original" : "rewritten";
      const nth = run.programs.findIndex((one) => one.side === side);
      const program = run.programs[nth];
      return program && run.annotated?.[nth]?.[`${listingsOf(program)[piece ?? 0]?.id} ${offset}`];
    },
  };
});
