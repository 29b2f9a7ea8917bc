import type { JSX } from "preact";
import type { ExploreReport } from "../../../../wasm/report";
import { pieceWords } from "../../model/words";

interface Props {
  report: ExploreReport;
  /** Undefined for the original. */
  piece: number | undefined;
  onChange: (piece: number | undefined) => void;
}

export function PiecePicker({ report, piece, onChange }: Props): JSX.Element {
  return (
    <select
      aria-label="Code object"
      value={piece ?? ""}
      onChange={({ currentTarget: { value } }) => onChange(value ? Number(value) : undefined)}
    >
      <option value="">as compiled</option>
      {report.pieces.map((one, index) => (
        <option key={one.id} value={index}>
          {one.name} ({pieceWords(one) || "rewritten"})
        </option>
      ))}
    </select>
  );
}
