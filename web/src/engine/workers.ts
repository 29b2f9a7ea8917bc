// The engine of the real page: a worker for the core, and one for each version's compiler.
import type { ExploreReport } from "../../../wasm/report";
import type { Document } from "../state/document";
import { compilerFor } from "./compiler";
import { about, ask, assemblyOf } from "./core";
import type { Engine } from "./engine";
import { exploreModule, exploreRecord } from "./explore";

// Marshal's bytes vary with what else the interpreter holds, so the code is compared as text.
async function isSameCode(carried: Uint8Array, own: Uint8Array): Promise<boolean> {
  const carriedText = await assemblyOf(carried).catch(() => undefined);
  return carriedText === (await assemblyOf(own));
}

async function isLog(text: string): Promise<boolean> {
  const asking = ask<ExploreReport>("explore", text, { log: true }, "main file");
  const log = (await asking.catch(() => undefined))?.report.log;
  if (log) return log.fromTorch || 2 * log.linesUnderstood > log.lines;
  // A log that the core refuses is still one, so that the user is told why.
  return /\b(ORIGINAL|MODIFIED) BYTECODE /.test(text);
}

export const workers: Engine = {
  start: about,
  compile: (python, source) => compilerFor(python).compile(source),
  exploreModule,
  exploreRecord,
  isLog,
  isSameCode,
};

/** The opening example is shown without Python. This gets it ready for the first edit. */
export function startCompilers(doc: Document): void {
  for (const { python, trouble } of doc.columns.peek())
    if (python && !trouble.peek())
      compilerFor(python)
        .start()
        .catch(() => {});
}
