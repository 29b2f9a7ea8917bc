// The head and its resume functions in a row, with what crosses each break. A click goes there.
import type { JSX } from "preact";
import type { ExploreReport, Piece } from "../../../../wasm/report";
import { crossingName } from "../../model/generated";
import { counted, shortened } from "../../model/words";
import { clickedPart } from "./subject";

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

export function Strip({ report }: { report: ExploreReport }): JSX.Element | null {
  const { pieces } = report;
  const show = (piece: number): void => {
    clickedPart.value = { piece, isClicked: true };
  };
  return pieces.length < 2 ? null : (
    <nav class="strip" aria-label={`Parts on ${report.python}`}>
      {pieces.slice(0, MOST_PARTS).map((piece, index) => (
        <span key={piece.id} class="part">
          {index > 0 && (
            <span
              class="crossing"
              title={piece.resume?.crossings.map(({ what }) => what).join("\n")}
            >
              {crossingWords(piece)}
            </span>
          )}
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
