import type { JSX } from "preact";
import type { FunctionEntry } from "../../../../wasm/report";
import { chooseFunction } from "../../engine/choosing";
import { useDocument } from "./document-context";

function title({ function: name, frame, firstLine }: FunctionEntry, hasBreak: boolean): string {
  if (!frame) return `${name} (line ${firstLine})${hasBreak ? " ✂" : ""}`;
  const tags = [frame.rank === null ? "" : `rank ${frame.rank}`, frame.id].filter(Boolean);
  return `${frame.caller ? "↳ " : ""}${name}${tags.length ? ` [${tags.join(", ")}]` : ""}`;
}

export function FunctionPicker(): JSX.Element {
  const doc = useDocument();
  const reports = doc.outcomes.value.map(({ report }) => report);
  const entries = new Map(
    reports.flatMap(({ functions }) => functions.map((entry) => [entry.function, entry])),
  );
  const broken = new Set(reports.flatMap(({ breaks }) => breaks.map((one) => one.function)));
  return (
    <div class="field">
      <select
        aria-label={doc.role === "second" ? "Second function" : "Function"}
        title="The function that is shown"
        value={reports[0]?.function}
        onChange={({ currentTarget }) => chooseFunction(doc, currentTarget.value)}
      >
        {[...entries].map(([name, entry]) => (
          <option key={name} value={name}>
            {title(entry, broken.has(name))}
          </option>
        ))}
      </select>
    </div>
  );
}
