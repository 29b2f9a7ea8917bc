// Choosing the function that a document shows.
import { batch } from "@preact/signals";
import type { ChangeKind, Document } from "../state/document";

/** A program that it is compared with goes along, if it has a function of that name. */
export function chooseFunction(doc: Document, name: string, kind: ChangeKind = "step"): void {
  const partner = doc.partner.peek();
  const report = partner?.outcomes.peek()[0]?.report;
  const goesAlong = !report?.log && report?.functions.some((one) => one.function === name);
  batch(() => {
    doc[kind]({ function: name, selection: undefined });
    if (goesAlong) partner?.[kind]({ function: name, selection: undefined });
  });
}
