// Edited assembly. An edit holds a fingerprint of the function that it was written for, and is left
// out once the source compiles to another.
import type { ExploreReport } from "../../../wasm/report";
import type { AssemblyEdit } from "../state/view";
import { assemblyOf } from "./core";
import { hashOf, NO_FINGERPRINT } from "./fingerprint";

export interface Edit {
  stored: AssemblyEdit;
  /** The fingerprint of its function, as that is now. */
  code: string;
  /** Whether it was written for the function as that is now. */
  fits: boolean;
  /** Only the chosen function's edit goes into the rewritten module. */
  isApplied: boolean;
}

export type Target = Pick<AssemblyEdit, "python" | "function">;

export const isForSameFunction = (one: Target, other: Target): boolean =>
  one.python === other.python && one.function === other.function;

/** An edit with no fingerprint, as a lesson gives it, is for whatever code its function has. */
export function isForSameCode(one: AssemblyEdit, other: AssemblyEdit): boolean {
  return isForSameFunction(one, other) && (!one.code || !other.code || one.code === other.code);
}

/** It covers all that an edit takes the place of: the signature, the lines and nested functions. */
export async function fingerprintOfFunction(
  pyc: Uint8Array,
  { functions, python }: ExploreReport,
  name: string,
): Promise<string> {
  const id = functions.findIndex((one) => one.function === name);
  return id < 0 ? NO_FINGERPRINT : hashOf(await assemblyOf(pyc, id, python));
}

/** Those for the report's version. */
export function checkEdits(
  edits: AssemblyEdit[],
  pyc: Uint8Array,
  report: ExploreReport,
): Promise<Edit[]> {
  const check = async (stored: AssemblyEdit): Promise<Edit> => {
    const code = await fingerprintOfFunction(pyc, report, stored.function);
    const fits = code !== NO_FINGERPRINT && code === (stored.code ?? code);
    return { stored, code, fits, isApplied: fits && isForSameFunction(stored, report) };
  };
  return Promise.all(edits.filter(({ python }) => python === report.python).map(check));
}
