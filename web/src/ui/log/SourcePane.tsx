// The source of the chosen place: its whole file if that is at hand, or what the log quotes of it.
import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { baseName, type LinkedSource, linkSources } from "../../engine/beside";
import { chosenFiles } from "../../engine/files";
import { openFiles } from "../../engine/opening";
import { page } from "../../page";
import { Prose } from "../controls/Prose";
import { pickFiles } from "../controls/pick-files";
import { Tabs } from "../controls/Tabs";
import { Editor } from "../editor/Editor";
import { type Choice, goToLine } from "./choice";
import { MarkedSource, type Shown } from "./MarkedSource";
import type { Run } from "./run";

const TEXTS = [
  { id: "source", title: "Source" },
  { id: "log", title: "Log" },
] as const;

function excerptOf(run: Run, file: string): Shown | undefined {
  const quoted = run.linesQuotedFrom(file);
  const numbers = run.marksIn(file).map(({ line }) => line);
  const text = numbers.map((line) => quoted.get(line) ?? "…").join("\n");
  return numbers.length ? { file, text, numbers } : undefined;
}

function FilePicker({ choice: { doc, run, place } }: { choice: Choice }): JSX.Element {
  const show = (file: string): void => {
    const marks = run.marksIn(file);
    goToLine(doc, { file, line: (marks.find(({ site }) => site) ?? marks[0])?.line ?? 1 });
  };
  return (
    <select
      aria-label="File"
      title={place?.file}
      value={place?.file}
      onChange={({ currentTarget }) => show(currentTarget.value)}
    >
      {run.files.map((file) => (
        <option key={file} value={file}>
          {run.shortName(file)}
        </option>
      ))}
    </select>
  );
}

function Misfit({ source: { misfit } }: { source: LinkedSource }): JSX.Element | null {
  return misfit ? (
    <p class="message error" role="alert">
      <span>
        This file is not as it was in the run, so the marks may be on the wrong lines. Line{" "}
        {misfit.line} was <Prose text={misfit.was} />.
      </span>
    </p>
  ) : null;
}

function Invitation({ file, isQuoted }: { file: string; isQuoted: boolean }): JSX.Element {
  const pick = (): void => pickFiles((files) => openFiles(page, chosenFiles(files)));
  return (
    <p class="foot">
      {isQuoted ? "Only the lines that the log names." : "The log quotes none of this file."}{" "}
      {!IS_VIEWER && file.endsWith(".py") && (
        <>
          Drop {baseName(file)} here, or{" "}
          <button type="button" class="link" onClick={pick}>
            choose the file
          </button>
        </>
      )}
    </p>
  );
}

export function SourcePane({ choice }: { choice: Choice }): JSX.Element {
  const { doc, run, place } = choice;
  const opened = doc.view.value.sources;
  const firsts = page.main.view.value.sources;
  const linked = useMemo(() => linkSources(run.log, [...firsts, ...opened]), [run, opened, firsts]);
  const source = linked.get(place?.file ?? "");
  const shown = useMemo(
    () => place && (source ? { file: place.file, text: source.text } : excerptOf(run, place.file)),
    [run, place?.file, source],
  );
  // A log that has nothing to mark opens on its own text.
  const [picked, pick] = useState<"source" | "log">();
  const isLog = doc.kind.value === "log";
  const tab =
    picked ?? (isLog && !linked.size && !run.log.sites.length && !shown ? "log" : "source");
  return (
    <div class="card pane run-source">
      <div class="bar">
        {isLog ? (
          <Tabs label="Text" choices={TEXTS} chosen={tab} onChoose={pick} />
        ) : (
          <h2>Source</h2>
        )}
        {tab === "source" && place && <FilePicker choice={choice} />}
        {tab === "source" && place && place.file !== run.shortName(place.file) && (
          <span class="path quiet cut" title={place.file}>
            <bdi>{place.file}</bdi>
          </span>
        )}
      </div>
      {tab === "log" ? (
        <Editor />
      ) : (
        <>
          {source && <Misfit source={source} />}
          {shown ? <MarkedSource choice={choice} shown={shown} /> : <div class="text" />}
          {!source && place && <Invitation file={place.file} isQuoted={Boolean(shown)} />}
          {!place && <p class="foot">The log does not say where this frame's source is.</p>}
        </>
      )}
    </div>
  );
}
