// Has real CPython check a decompiled text: it is compiled again, and compared with its code.
import type { Decompiled } from "../../../wasm/report";
import type { Outcome } from "../state/document";
import { compilerFor } from "./compiler";
import { diffWithCompiled, type Side } from "./core";

/** With a `fault`, the text is not exact after all. It reads on from "because of". */
export type Check = { verdict: "identical" | "equivalent" } | { fault: string };

/** A source needs its compiler anyway. Nothing else is worth a download that nobody asked for. */
function hasCompiler({ key, report }: Outcome): boolean {
  if (IS_VIEWER) return false;
  return key.kind === "source" || compilerFor(report.python).isStarted;
}

/** Undefined where nothing was learnt. */
export async function checkText(
  outcome: Outcome,
  side: Side,
  { id, standalone, constants, shownIn }: Decompiled,
): Promise<Check | undefined> {
  if (!standalone || constants || shownIn !== undefined || !hasCompiler(outcome)) return undefined;
  const { key, report, isCarried } = outcome;
  const pyc = await compilerFor(report.python).compileAside(standalone.source);
  // Only a syntax error has a place. A limit or a crash says nothing about the text.
  if ("message" in pyc)
    return pyc.where?.[0] ? { fault: `an error when it is compiled (${pyc.message})` } : undefined;
  if (report.log) return undefined;
  const compiled = { pyc, function: standalone.function };
  const { verdict } = await diffWithCompiled(outcome, side, id, compiled);
  if (verdict !== "different") return { verdict };
  // No compiler made a split, an edit or a stranger's file, so none need make the same again.
  const isFromSource = key.kind === "source" && side === "original" && !isCarried;
  return isFromSource ? { fault: "compiling back to other instructions" } : undefined;
}
