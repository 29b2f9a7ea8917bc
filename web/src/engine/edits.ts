// Keeping and discarding edited assembly.
import { page } from "../page";
import type { Document } from "../state/document";
import type { AssemblyEdit } from "../state/view";
import { isForSameFunction, type Target } from "./edit-check";

export { type Edit, fingerprintOfFunction, isForSameFunction } from "./edit-check";

const otherEdits = (doc: Document, target: Target): AssemblyEdit[] =>
  doc.view.peek().assembly.filter((one) => !isForSameFunction(one, target));

export function keepEdit(made: AssemblyEdit, doc: Document): void {
  doc.edit({ assembly: [...otherEdits(doc, made), made] });
}

export function discardEdit(target: Target, doc: Document = page.main): void {
  doc.step({ assembly: otherEdits(doc, target) });
}
