// Compares the release and the Pythons that made a view with those that show it.
import { PYTHONS, type View } from "./view";

const minorOf = (exact: string): string => exact.split(".", 2).join(".");
const runningFor = (exact: string): string => RUNTIMES[minorOf(exact)]?.exact ?? "not available";

/** Such as "opsplit 1.0.0 (now 1.1.0)". Carried code is as its author saw it, so needs no remark. */
function changesSinceMade({ made, python, compiled }: View): string[] {
  const pythons = made?.pythons ?? python.filter((one) => !PYTHONS.includes(one));
  const changes = pythons
    .filter((exact) => exact !== runningFor(exact) && !compiled[minorOf(exact)])
    .map((exact) => `Python ${exact} (now ${runningFor(exact)})`);
  if (made && made.opsplit !== OPSPLIT_VERSION)
    changes.unshift(`opsplit ${made.opsplit} (now ${OPSPLIT_VERSION})`);
  return changes;
}

export function remarkOnVersions(view: View): string | undefined {
  const changes = changesSinceMade(view);
  if (!changes.length) return undefined;
  return `This was made with ${changes.join(" and ")}, so the bytecode may differ from what its author saw.`;
}
