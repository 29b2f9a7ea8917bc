// A run by frame: each compilation with its fate, under the function that it resumes.
import type { JSX } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import type { FrameSummary } from "../../../../wasm/report";
import { counted } from "../../model/words";
import { type Choice, chooseFrame } from "./choice";
import { Entries, Entry } from "./Entries";
import { groupBy, inOrderOfResuming, type Run } from "./run";
import { FateBadge, frameTitle, isResume } from "./words";

interface Props {
  choice: Choice;
  frames: FrameSummary[];
}

function noteOn(run: Run, frame: FrameSummary): string {
  const graphBreak = run.breakOf(frame);
  if (!graphBreak) return frame.cause ?? "";
  return [run.placeWords(graphBreak), graphBreak.reason ?? frame.cause].filter(Boolean).join(": ");
}

function FrameList({ choice, frames }: Props): JSX.Element {
  const ordered = useMemo(() => inOrderOfResuming(frames), [frames]);
  const entry = (frame: FrameSummary): JSX.Element => (
    <Entry
      key={frame.function}
      look={isResume(frame) ? "resume" : undefined}
      isChosen={frame === choice.frame}
      isFollowed
      onChoose={() => chooseFrame(choice, frame)}
    >
      <span class="entry-head">
        <b class="place" title={frame.name ?? undefined}>
          {frameTitle(frame)}
        </b>{" "}
        <FateBadge {...frame} />
      </span>{" "}
      {frame.recompile && <small class="cut">After a guard failed</small>}{" "}
      <small class="cut">{noteOn(choice.run, frame)}</small>
    </Entry>
  );
  return (
    <Entries items={ordered} chosen={ordered.indexOf(choice.frame as FrameSummary)}>
      {entry}
    </Entries>
  );
}

function Process({ choice, frames, title }: Props & { title: string }): JSX.Element {
  const holdsChosen = frames.includes(choice.frame as FrameSummary);
  const [isOpen, setOpen] = useState(holdsChosen);
  useEffect(() => setOpen((was) => was || holdsChosen), [holdsChosen]);
  const uncompiled = frames.filter(({ cause }) => cause).length;
  return (
    <details open={isOpen} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        <b>{title}</b>{" "}
        <span class="quiet">
          {counted(frames.length, "frame")}
          {uncompiled > 0 && `, ${uncompiled} not compiled`}
        </span>
      </summary>
      {isOpen && <FrameList choice={choice} frames={frames} />}
    </details>
  );
}

/** Nothing, where the run has only one. */
export function processWords({ log }: Run, { rank, run }: FrameSummary): string {
  const words = [log.runs > 1 && `run ${run + 1}`, rank !== null && `rank ${rank}`];
  return words.filter(Boolean).join(", ");
}

export function Frames({ choice }: { choice: Choice }): JSX.Element {
  const { run } = choice;
  const processes = useMemo(() => {
    const sorted = run.log.frames.toSorted(
      (a, b) => a.run - b.run || (a.rank ?? 0) - (b.rank ?? 0),
    );
    return [...groupBy(sorted, (frame) => processWords(run, frame))];
  }, [run]);
  if (!processes.length) return <p class="quiet">The log names no frame.</p>;
  if (processes.length === 1) return <FrameList choice={choice} frames={run.log.frames} />;
  return (
    <>
      {processes.map(([title, frames]) => (
        <Process key={title} choice={choice} frames={frames} title={title || "no rank"} />
      ))}
    </>
  );
}
