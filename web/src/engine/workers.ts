// The engine of the real page: a worker for the core, and one for each version's compiler.
import type { Document } from "../state/document";
import { compilerFor } from "./compiler";
import { about, assemblyOf } from "./core";
import type { Engine } from "./engine";
import { exploreModule, exploreRecord } from "./explore";

// Marshal's bytes vary with what else the interpreter holds, so the code is compared as text.
async function isSameCode(carried: Uint8Array, own: Uint8Array): Promise<boolean> {
  const carriedText = await assemblyOf(carried).catch(() => undefined);
  return carriedText === (await assemblyOf(own));
}

export const workers: Engine = {
  start: about,
  compile: (python, source) => compilerFor(python).compile(source),
  exploreModule,
  exploreRecord,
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
