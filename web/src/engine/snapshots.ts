// The memory of an interpreter that has just started, which makes a later start ten times quicker.
import type { Runtime } from "./pyodide";

/** Its keys are the runtimes' addresses. Undefined where there can be no snapshot. */
export async function snapshotCache({ snapshots }: Runtime): Promise<Cache | undefined> {
  return snapshots ? self.caches?.open("opsplit snapshots").catch(() => undefined) : undefined;
}
