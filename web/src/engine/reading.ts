// Whether a document's text is read as Python or as a log.
import { batch } from "@preact/signals";
import type { Document } from "../state/document";
import example from "../state/example.py.txt?raw";
import { dataOf } from "../state/input";
import { type Program, programOf } from "../state/view";

export function readAs(doc: Document, kind: "source" | "log"): void {
  const { input } = doc.view.peek();
  if ("text" in input && input.kind !== kind)
    doc.edit({ input: { kind, text: input.text }, function: "", selection: undefined });
}

/**
 * After the editor's whole text was replaced: switches between the two if need be. The editor and
 * its undo may go with that, so `replaced` is kept a step back, and in its draft.
 */
export async function reconsider(doc: Document, text: string, replaced?: Program): Promise<void> {
  const isLog = await doc.engine.isLog(text, doc.view.peek().python[0] as string);
  const kind = isLog ? "log" : "source";
  const pasted = programOf(doc.view.peek());
  if (text !== dataOf(pasted.input) || kind === pasted.input.kind) return;
  batch(() => {
    if (replaced && !["", example].includes(dataOf(replaced.input))) {
      doc.edit(replaced);
      doc.step(pasted);
    }
    readAs(doc, kind);
  });
}
