import type { JSX } from "preact";
import type { Crossing, ExploreReport, Piece } from "../../../../wasm/report";
import { pieceWords } from "../../model/words";
import type { Outcome } from "../../state/document";
import { useDocument } from "../shell/document-context";
import { Diagram } from "./Diagram";

const MOST_DESCRIBED = 40;
const WAYS: Record<Crossing["way"], string> = {
  argument: "as an argument",
  "argument-if-bound": "as an argument, or a stand-in if it is missing",
  closure: "in the closure",
  state: "in the list that the driver passes on",
  rebuilt: "made again by the prologue",
};

function GoTo({ name }: { name: string }): JSX.Element {
  const { step } = useDocument();
  return (
    <button
      type="button"
      class="link"
      onClick={() => step({ function: name, selection: undefined })}
    >
      {name}
    </button>
  );
}

function Crossings({ piece }: { piece: Piece }): JSX.Element | null {
  const { resume } = piece;
  return !resume ? null : (
    <div>
      <p>
        Across the break at offset {resume.breakOffset}, into <code>{piece.name}</code>
        {resume.callee && (
          <>
            , which first resumes <GoTo name={resume.callee} />
          </>
        )}
        {resume.crossings.length ? ":" : ", nothing needs to cross."}
      </p>
      {resume.crossings.length > 0 && (
        <table class="plain">
          <thead>
            <tr>
              <th>What crosses</th>
              <th>Into</th>
              <th>How</th>
            </tr>
          </thead>
          <tbody>
            {resume.crossings.map(({ what, way, stackIndex, parameter }) => (
              <tr key={`${stackIndex} ${parameter} ${way}`}>
                <td>
                  {stackIndex !== null && <span class="quiet">slot {stackIndex}: </span>}
                  {what}
                </td>
                <td>
                  <code>{parameter ?? "–"}</code>
                </td>
                <td>{WAYS[way]}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </div>
  );
}

function Frames({ report }: { report: ExploreReport }): JSX.Element {
  const caller = report.functions.find((entry) => entry.function === report.function)?.frame
    ?.caller;
  const resumed = report.functions.filter(({ frame }) => frame?.caller === report.function);
  return (
    <div class="panel">
      {caller && (
        <p>
          This frame resumes <GoTo name={caller} />.
        </p>
      )}
      {resumed.map((entry) => (
        <p key={entry.function}>
          It hands over to <GoTo name={entry.function} />.
        </p>
      ))}
      {!caller && !resumed.length && <p class="empty">The log has no resume frame for this one.</p>}
    </div>
  );
}

export function SplitSummary({ outcome: { report } }: { outcome: Outcome }): JSX.Element {
  const { pieces } = report;
  const others = [...new Set(report.breaks.map((one) => one.function))].filter(
    (name) => name !== report.function,
  );
  if (report.log) return <Frames report={report} />;
  if (!pieces.some(({ resume }) => resume))
    return (
      <div class="panel">
        <p class="empty">
          {report.assemblyFaults
            ? "Edited text does not say what crosses a break."
            : "This function is not split. Click the dot beside an instruction to break there."}
        </p>
        {others.slice(0, MOST_DESCRIBED).map((name) => (
          <p key={name}>
            There is a break in <GoTo name={name} />.
          </p>
        ))}
      </div>
    );
  const edges = pieces.flatMap(({ handsOverTo }, from) =>
    handsOverTo.map((to) => ({ from, to, label: `at ${pieces[to]?.resume?.breakOffset}` })),
  );
  return (
    <div class="panel">
      {pieces.slice(0, MOST_DESCRIBED).map((piece) => (
        <Crossings key={piece.id} piece={piece} />
      ))}
      <Diagram
        across
        label="The head and its resume functions"
        boxes={pieces.map((piece) => ({
          lines: [piece.name, pieceWords(piece)],
          kind: piece.kind,
        }))}
        edges={edges}
      />
      {pieces.length > MOST_DESCRIBED && (
        <p class="empty">The JSON report has the other {pieces.length - MOST_DESCRIBED}.</p>
      )}
    </div>
  );
}
