// The engine of the real page: a worker for the core, and one for each version's compiler.
import type { ExploreReport } from "../../../wasm/report";
import type { Document } from "../state/document";
import { compilerFor } from "./compiler";
import { about, ask, assemblyOf } from "./core";
import type { Engine } from "./engine";
import { exploreModule, exploreRecord, exploreSource } from "./explore";

// Marshal's bytes vary with what else the interpreter holds, so the code is compared as text.
async function isSameCode(carried: Uint8Array, own: Uint8Array): Promise<boolean> {
  const carriedText = await assemblyOf(carried).catch(() => undefined);
  return carriedText === (await assemblyOf(own));
}

/** A script that reproduces a fault often quotes TorchDynamo's message. */
async function isScript(text: string, python: string): Promise<boolean> {
  if (IS_VIEWER || !/^(import|from|def|class) /m.test(text)) return false;
  const compiling = compilerFor(python).compile(text);
  return compiling.then(
    (result) => !("message" in result),
    () => false,
  );
}

async function isLog(text: string, python: string): Promise<boolean> {
  const asking = ask<ExploreReport>("explore", text, { log: true }, "main file");
  const log = (await asking.catch(() => undefined))?.report.log;
  if (log && 2 * log.linesUnderstood > log.lines) return true;
  if (log) return log.fromTorch && !(await isScript(text, python));
  // A log that the core refuses is still one, so that the user is told why.
  return /\b(ORIGINAL|MODIFIED) BYTECODE /.test(text);
}

export const workers: Engine = {
  start: about,
  compile: (python, source) => compilerFor(python).compile(source),
  exploreSource,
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
