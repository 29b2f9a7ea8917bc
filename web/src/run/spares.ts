// Sandboxes that are started ahead, so that a run does not wait for Python. A spare has seen no
// program, and is handed out once.
import { runtimeOf } from "../engine/pyodide";
import { snapshotCache } from "../engine/snapshots";
import { type Kit, kitFor, Sandbox } from "./sandbox";

/** One for each side of a run. */
const SPARES = 2;
/** Each holds tens of megabytes, so they are let go after this long without a run. */
const IDLE_TIME = 10 * 60_000;

/** All of one pool start from the same kit, and so with the same hash seed. */
export class Pool {
  readonly #spares: Sandbox[] = [];
  /** Goes up whenever a filling that is under way should end. */
  #round = 0;

  constructor(readonly kit: Kit) {}

  take(): Sandbox {
    this.#round++;
    return this.#spares.shift() ?? new Sandbox(this.kit);
  }

  /** One after another, so that the first is ready soon. */
  async fill(): Promise<void> {
    const round = ++this.#round;
    for (let nth = 0; nth < SPARES && round === this.#round; nth++) {
      const spare = this.#spares[nth] ?? new Sandbox(this.kit);
      this.#spares[nth] = spare;
      await spare.ready;
    }
  }

  empty(): void {
    this.#round++;
    for (const spare of this.#spares.splice(0)) spare.close();
  }
}

const pools = new Map<string, Promise<Pool>>();
let idleTimer: ReturnType<typeof setTimeout> | undefined;

export function poolFor(python: string): Promise<Pool> {
  let pool = pools.get(python);
  if (!pool) {
    pool = kitFor(python).then((kit) => new Pool(kit));
    pools.set(python, pool);
    pool.catch(() => pools.delete(python));
  }
  return pool;
}

async function drop(python: string): Promise<void> {
  const pool = pools.get(python);
  pools.delete(python);
  (await pool?.catch(() => undefined))?.empty();
}

/** A kit that was put together before the first snapshot was saved would start slowly for ever. */
async function dropIfSlow(python: string): Promise<void> {
  const runtime = runtimeOf(python);
  const pool = await pools.get(python)?.catch(() => undefined);
  if (pool && !pool.kit.snapshot && (await (await snapshotCache(runtime))?.match(runtime.url)))
    drop(python);
}

/** Keeps spares for these versions, and for no others. */
export async function keepReady(pythons: string[], isStillIdle: () => boolean): Promise<void> {
  clearTimeout(idleTimer);
  if (pythons.length) idleTimer = setTimeout(keepReady, IDLE_TIME, [], isStillIdle);
  for (const python of [...pools.keys()]) if (!pythons.includes(python)) drop(python);
  for (const python of pythons) {
    await dropIfSlow(python);
    const pool = await poolFor(python).catch(() => undefined); // a run reports the failure
    if (pool && isStillIdle()) await pool.fill();
  }
}
