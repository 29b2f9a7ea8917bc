// Two programs side by side: for each version their verdict, their instructions as `diff` lines them
// up, and below those each one's split and panel.
import type { ComponentChildren, JSX } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import type { DiffReport } from "../../../../wasm/reports/diff";
import { diffOf } from "../../engine/core";
import { closeHoles } from "../../model/align";
import { alignByDiff, verdictWords } from "../../model/difference";
import { isPlain } from "../../model/plain";
import type { Column, Document, Outcome } from "../../state/document";
import { messageOf } from "../../state/notices";
import { Prose } from "../controls/Prose";
import { openPanel, PanelTabs } from "../panels/Panels";
import type { Pane } from "../panels/panes";
import { DocumentContext, useDocument } from "../shell/document-context";
import { FormControls, OneListing } from "./Listings";
import { isPhone, useIsLow } from "./metrics";
import { SideBySide } from "./PairedListings";
import { OwnRemarks, SharedRemarks } from "./Remarks";
import { Strip } from "./Strip";
import { settingsOf } from "./settings";
import { groupName, VersionName } from "./VersionName";
import "../../styles/comparison.css";

interface Compared {
  older: Outcome;
  newer: Outcome;
  /** A string says why there is none. */
  diff: DiffReport | string;
}

async function compare(older: Outcome, newer: Outcome): Promise<Compared> {
  const [first, second] = [older.report, newer.report];
  if (first.log || second.log) return { older, newer, diff: "a log or a capture is not a program" };
  if (first.python !== second.python) {
    const diff = `the first is for Python ${first.python}, and the second for ${second.python}`;
    return { older, newer, diff };
  }
  return { older, newer, diff: await diffOf(older, newer).catch(messageOf) };
}

/** Until the next has come, the last one stands, so that typing does not flicker. */
function useCompared(older: Outcome | undefined, newer: Outcome | undefined): Compared | undefined {
  const [compared, setCompared] = useState<Compared>();
  useEffect(() => {
    let isWanted = true;
    if (older && newer) compare(older, newer).then((next) => isWanted && setCompared(next));
    return () => {
      isWanted = false;
    };
  }, [older, newer]);
  return older && newer && compared;
}

const VERDICTS = { identical: "Identical", equivalent: "Equivalent", different: "Different" };

function Verdict({ diff }: Pick<Compared, "diff">): JSX.Element {
  const isJudged = typeof diff !== "string";
  return (
    <p class={`diff-verdict ${isJudged ? diff.verdict : ""}`} role="status">
      <strong>{isJudged ? VERDICTS[diff.verdict] : "Not compared"}:</strong>{" "}
      <Prose text={isJudged ? verdictWords(diff) : `${diff}.`} />
    </p>
  );
}

interface HalvesProps {
  columns: [Column, Column];
  look: string;
  children: (outcome: Outcome) => ComponentChildren;
}

/** The same pane of each program. */
function Halves({ columns, look, children }: HalvesProps): JSX.Element {
  return (
    <div class={`card halves ${look}`}>
      {columns.map(({ id, doc, outcome }) => (
        <div key={id} class="pane">
          <DocumentContext.Provider value={doc}>
            {outcome.value && children(outcome.value)}
          </DocumentContext.Provider>
        </div>
      ))}
    </div>
  );
}

function Originals({ columns, compared }: { columns: [Column, Column]; compared?: Compared }) {
  const rows = useMemo(() => {
    const { older, newer, diff } = compared ?? {};
    const aligned = typeof diff === "object" && diff.functions[0]?.rows;
    const [left, right] = [older?.report.original, newer?.report.original];
    return aligned && left && right ? closeHoles(alignByDiff(left, right, aligned)) : undefined;
  }, [compared]);
  const isApart = settingsOf(columns[0].doc).showsPython.value || isPhone.value;
  if (!compared || !rows || isApart)
    return (
      <Halves columns={columns} look="originals">
        {(outcome) => <OneListing outcome={outcome} side="original" />}
      </Halves>
    );
  return (
    <div class="card pane originals">
      <SideBySide
        rows={rows}
        left={{ outcome: compared.older, side: "original" }}
        right={{ outcome: compared.newer, side: "original" }}
      />
    </div>
  );
}

function SplitOf({ outcome }: { outcome: Outcome }): JSX.Element {
  if (isPlain(outcome)) return <p class="panel empty">This program has no break.</p>;
  return (
    <>
      <Strip outcome={outcome} />
      <OneListing outcome={outcome} side="rewritten" />
    </>
  );
}

interface PairProps {
  columns: [Column, Column];
  showsSplits: boolean;
  panel: Pane | undefined;
  hasControls: boolean;
}

function VersionPair({ columns, showsSplits, panel, hasControls }: PairProps): JSX.Element {
  const [first, second] = columns;
  const compared = useCompared(first.outcome.value, second.outcome.value);
  const isStale = first.isOutOfDate.value || second.isOutOfDate.value;
  const named = first.python || !second.python ? first : second;
  return (
    // biome-ignore lint/a11y/useSemanticElements: a fieldset cannot be laid out as this must be
    <div role="group" class={isStale ? "version stale" : "version"} aria-label={groupName(named)}>
      <div class="title">
        <VersionName column={named} />
        {compared && !isStale && <Verdict diff={compared.diff} />}
        {hasControls && <FormControls />}
      </div>
      <OwnRemarks column={first} />
      <OwnRemarks column={second} />
      <Originals columns={columns} compared={compared} />
      {showsSplits && (
        <Halves columns={columns} look="splits">
          {(outcome) => <SplitOf outcome={outcome} />}
        </Halves>
      )}
      {panel && (
        <Halves columns={columns} look={`of-${panel.id}`}>
          {(outcome) =>
            (panel.isOfferedFor?.(outcome) ?? true) && (
              <div class="panel-body">
                <panel.View outcome={outcome} />
              </div>
            )
          }
        </Halves>
      )}
    </div>
  );
}

/** A file has one column, which stands beside each version of a source. */
function pairsOf(main: Document, second: Document): [Column, Column][] {
  const [left, right] = [main.columns.value, second.columns.value];
  const longer = right.length > left.length ? right : left;
  return longer.map((_, nth) => [left[nth] ?? left[0], right[nth] ?? right[0]] as [Column, Column]);
}

export function Comparison({ second }: { second: Document }): JSX.Element {
  const main = useDocument();
  const [isLow, measure] = useIsLow();
  const pairs = pairsOf(main, second);
  const showsSplits = [main, second].some((doc) =>
    settingsOf(doc).shownOutcomes.value.some((outcome) => !isPlain(outcome)),
  );
  const panel = openPanel(main, isLow || showsSplits);
  const isSingle = pairs.length === 1;
  return (
    <div class="pane all-versions comparison" ref={measure}>
      {!isSingle && (
        <div class="toolbar">
          <FormControls />
        </div>
      )}
      <SharedRemarks />
      <DocumentContext.Provider value={second}>
        <SharedRemarks />
      </DocumentContext.Provider>
      <div class={isSingle && !isPhone.value ? "versions" : "versions stacked"}>
        {pairs.map((columns) => (
          <VersionPair
            key={columns.map(({ id }) => id).join()}
            columns={columns}
            showsSplits={showsSplits}
            panel={panel}
            hasControls={isSingle}
          />
        ))}
      </div>
      <PanelTabs open={panel} />
    </div>
  );
}
