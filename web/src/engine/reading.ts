// Whether a document's text is read as Python or as a log.
import type { Document } from "../state/document";
import { dataOf } from "../state/input";

export function readAs(doc: Document, kind: "source" | "log"): void {
  const { input } = doc.view.peek();
  if ("text" in input && input.kind !== kind)
    doc.edit({ input: { kind, text: input.text }, function: "", selection: undefined });
}

/** After the editor's whole text was replaced: switches between the two if need be. */
export async function reconsider(doc: Document, text: string): Promise<void> {
  const isLog = await doc.engine.isLog(text, doc.view.peek().python[0] as string);
  if (text === dataOf(doc.view.peek().input)) readAs(doc, isLog ? "log" : "source");
}
