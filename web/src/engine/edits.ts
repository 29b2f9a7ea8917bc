// Keeping and discarding edited assembly. An edit that no longer fits its function is kept beside
// any newer one, until the user discards it.
import type { Document } from "../state/document";
import type { AssemblyEdit } from "../state/view";
import { type Edit, isForSameCode, type Target } from "./edit-check";

export type { Edit };

export function keepEdit(made: AssemblyEdit, doc: Document): void {
  const others = doc.view.peek().assembly.filter((one) => !isForSameCode(one, made));
  doc.edit({ assembly: [...others, made] });
}

/** Given a report, it is the edit that this shows. */
export function discardEdit(target: Target | AssemblyEdit, doc: Document): void {
  const edits = doc.outcomes.peek().flatMap((outcome) => outcome.edits);
  const shown = edits.find(({ stored, isApplied }) => isApplied && stored.python === target.python);
  const gone = JSON.stringify("text" in target ? target : shown?.stored);
  doc.step({ assembly: doc.view.peek().assembly.filter((one) => JSON.stringify(one) !== gone) });
}

/** Applies an edit that was written for other code. One that it displaces is kept. */
export function reviveEdit({ stored, code }: Edit, doc: Document): void {
  const revived = { ...stored, code };
  const assembly = doc.view.peek().assembly.map((one) => {
    if (JSON.stringify(one) === JSON.stringify(stored)) return revived;
    return isForSameCode(one, revived) ? { ...one, code: stored.code } : one;
  });
  doc.step({ assembly, function: stored.function });
}
