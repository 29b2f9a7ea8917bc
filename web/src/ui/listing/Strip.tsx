// The head and its resume functions in a row, with what crosses each break. A click goes there.
import type { JSX } from "preact";
import type { ExploreReport, Piece } from "../../../../wasm/report";
import { crossingName } from "../../model/generated";
import { isEditUnreadable } from "../../model/plain";
import { counted, shortened } from "../../model/words";
import type { Outcome } from "../../state/document";
import { clickedPartOf } from "./subject";

const MOST_PARTS = 12;
const MOST_NAMED = 5;

function titleOf({ kind, name, resume }: Piece, { original }: ExploreReport): string {
  if (!resume) return kind === "start" ? "start" : name;
  const line = original?.instructions.find(({ offset }) => offset === resume.breakOffset)
    ?.position[0];
  return `resume${line ? ` at line ${line}` : ""}${resume.jumped ? ", jumped" : ""}`;
}

function crossingWords({ resume }: Piece): string {
  const names = resume?.crossings.map((one) => shortened(crossingName(one), 16)) ?? [];
  const rest = names.length > MOST_NAMED ? [`${names.length - MOST_NAMED} more`] : [];
  return [...names.slice(0, MOST_NAMED), ...rest].join(", ");
}

/** An arrow comes from the part on its left. Where that never hands over here, it names one that does. */
function Arrow({ report, to }: { report: ExploreReport; to: number }): JSX.Element {
  const { pieces } = report;
  const piece = pieces[to] as Piece;
  const leadsHere = (one: Piece | undefined): boolean =>
    one !== piece && Boolean(one?.handsOverTo.includes(to));
  const source = leadsHere(pieces[to - 1]) ? undefined : pieces.find(leadsHere);
  if (!source && !piece.resume && piece.kind !== "start") return <span class="branch">with</span>;
  return (
    <>
      {source && <span class="branch">or from {titleOf(source, report)}</span>}
      <span class="crossing" title={piece.resume?.crossings.map(({ what }) => what).join("\n")}>
        {crossingWords(piece)}
      </span>
    </>
  );
}

export function Strip({ outcome: { doc, report } }: { outcome: Outcome }): JSX.Element | null {
  const { pieces } = report;
  const show = (piece: number): void => {
    const offset = pieces[piece]?.resume?.breakOffset ?? -1;
    clickedPartOf(doc).value = { piece, offset, isClicked: true };
  };
  return pieces.length < 2 ? null : (
    <nav
      class={pieces.length > 2 ? "strip long" : "strip"}
      aria-label={`Parts on ${report.python}${doc.role === "second" ? ", second program" : ""}`}
    >
      {isEditUnreadable(report) && <span class="branch">before the edit:</span>}
      {pieces.slice(0, MOST_PARTS).map((piece, index) => (
        <span key={piece.id} class="part">
          {index > 0 && <Arrow report={report} to={index} />}
          <button type="button" title={piece.name} onClick={() => show(index)}>
            {titleOf(piece, report)}
          </button>
        </span>
      ))}
      {pieces.length > MOST_PARTS && (
        <span class="quiet">and {counted(pieces.length - MOST_PARTS, "other")}</span>
      )}
    </nav>
  );
}
