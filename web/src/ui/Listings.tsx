import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { Outcome } from "../engine/columns";
import { type Cell, foldUnreachable, withDetails } from "../model/align";
import { CodeGrid, openedFolds, SIGNS } from "./CodeGrid";
import { Scroller } from "./Scroller";

/** From rows across listings to each listing's own column of cells. */
export function toColumns(
  rows: Cell[][],
  count: number,
  caches: boolean,
  opened: ReadonlySet<string>,
): Cell[][] {
  const all = withDetails(foldUnreachable(rows, opened), caches);
  // Copies, as a row is drawn again only when its cell is a new one.
  return Array.from({ length: count }, (_, side) => all.map((row) => ({ ...(row[side] as Cell) })));
}

function provenance({ log, assemblyFaults, pieces }: Outcome["report"]): string {
  if (log) return pieces.length ? "by TorchDynamo" : "not in this log";
  if (!assemblyFaults) return "";
  const isUnreadable = assemblyFaults.length && !pieces.some(({ faults }) => faults.length);
  return isUnreadable ? "before the edit, which cannot be read" : "as edited";
}

interface Props {
  outcome: Outcome;
  aligned: [Cell, Cell][];
  /** Where versions are compared: this one's original, aligned with the others'. */
  compared?: Cell[];
  caches: boolean;
}

export function Listings({ outcome, aligned, compared, caches }: Props): JSX.Element {
  const opened = openedFolds.value;
  const [left = [], right = []] = useMemo(
    () =>
      toColumns(
        compared
          ? aligned
              .filter(([, cell]) => cell.kind !== "gap")
              .map(([, cell]) => [{ kind: "gap" }, cell])
          : aligned,
        2,
        caches,
        opened,
      ),
    [aligned, Boolean(compared), caches, opened],
  );
  const original = (
    <section aria-label="Original">
      <h3>Original</h3>
      <CodeGrid
        label="Instructions as compiled"
        cells={compared ?? left}
        outcome={outcome}
        showsBytes={caches}
      />
    </section>
  );
  const rewritten = (
    <section aria-label="Rewritten">
      <h3>
        Rewritten <span>{provenance(outcome.report)}</span>
      </h3>
      <CodeGrid
        label="Instructions after rewriting"
        cells={right}
        outcome={outcome}
        showsBytes={caches}
      />
    </section>
  );
  return compared ? (
    <>
      <div class="card">
        <Scroller kind="single" link="original">
          {original}
        </Scroller>
      </div>
      <div class="card">
        <Scroller kind="single">{rewritten}</Scroller>
      </div>
    </>
  ) : (
    <div class="card">
      <Scroller kind="paired">
        {original}
        {rewritten}
      </Scroller>
    </div>
  );
}

export function Legend({ compares, isLog }: { compares: boolean; isLog?: boolean }): JSX.Element {
  const marks = ["added", "changed", compares ? "differs" : "removed", "unreachable"] as const;
  return (
    <p class="legend">
      {marks.map((mark) => (
        <span key={mark}>
          <i class={mark}>{SIGNS[mark]}</i>{" "}
          {mark === "differs" ? "not in the neighbouring version" : mark}
        </span>
      ))}
      <span>
        <i class="jump-key" /> jump
      </span>
      <span>
        <i class="range-key" /> exception range
      </span>
      <span>
        <i>--</i> no line
      </span>
      {isLog ? (
        <span>
          <i>[2]</i> stack depth
        </span>
      ) : (
        <span>
          <i class="break-key">●</i> break
        </span>
      )}
    </p>
  );
}
