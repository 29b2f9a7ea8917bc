// Above a frame's code: the frame that it resumes, where it breaks, and the frames that go on from there.
import type { JSX } from "preact";
import type { FrameSummary, ResumeLink } from "../../../../wasm/report";
import { brokenOffsets } from "../../model/breaks";
import { focusOn } from "../../model/light";
import { type Choice, chooseFrame, goToLine, wholeLine } from "./choice";
import { EFFECTS, frameTitle } from "./words";

const MOST_LINKS = 8;

function FrameLinks({ choice, frames }: { choice: Choice; frames: FrameSummary[] }): JSX.Element {
  return (
    <>
      {frames.slice(0, MOST_LINKS).map((frame, index) => (
        <button
          type="button"
          key={frame.function}
          class={`to-${frame.fate}`}
          aria-label={frameTitle(frame)}
          title={`${frame.name}: ${frame.fate}`}
          onClick={() => chooseFrame(choice, frame)}
        >
          {index && frame.id ? `[${frame.id}]` : frameTitle(frame)}
        </button>
      ))}
      {frames.length > MOST_LINKS && <span>and {frames.length - MOST_LINKS} more</span>}
    </>
  );
}

function Resume({ choice, link }: { choice: Choice; link: ResumeLink }): JSX.Element {
  const frames = link.frames.flatMap((name) => choice.run.frame(name) ?? []);
  return (
    <span class="step" title={link.global ?? undefined}>
      <span>→ {link.branch !== null && `if ${link.branch}:`}</span>
      {frames.length ? <FrameLinks choice={choice} frames={frames} /> : <i>no frame in this run</i>}
    </span>
  );
}

function Break({ choice }: { choice: Choice }): JSX.Element | null {
  const { doc, run, frame, site, outcome } = choice;
  const { python, original } = outcome.report;
  const graphBreak = run.breakOf(frame, site);
  const offsets = brokenOffsets(outcome.report);
  const instruction = original?.instructions.find(({ offset }) => offsets.has(offset));
  if (!graphBreak && !instruction) return null;
  const line = instruction?.position[0] ?? (graphBreak && run.ownLineOf(graphBreak)?.line);
  const show = (): void => {
    if (frame?.file && line) goToLine(doc, { file: frame.file, line });
    if (instruction)
      doc.adjust({ panel: "split", selection: focusOn(python, undefined, instruction) });
    else if (line) doc.adjust({ panel: "split", selection: wholeLine(line) });
  };
  const effect = graphBreak?.effect;
  return (
    <span class="step">
      <button type="button" class="breaks" onClick={show}>
        Breaks{instruction && ` at ${instruction.op}`}
        {line ? ` on line ${line}` : ""}
      </button>
      {effect && !frame?.resumes.length && <span>and {EFFECTS[effect]}</span>}
    </span>
  );
}

export function Trail({ choice, frame }: { choice: Choice; frame: FrameSummary }): JSX.Element {
  const { run } = choice;
  const caller = run.frame(frame.caller);
  const branch = caller?.resumes.find(({ frames }) => frames.includes(frame.function))?.branch;
  const others = run.compilationsOf(frame).filter((one) => one !== frame);
  return (
    <nav class="trail" aria-label="Frames around this one">
      {caller && (
        <span class="step">
          <span>Resumes</span>
          <FrameLinks choice={choice} frames={[caller]} />
          {typeof branch === "boolean" && <span>if {String(branch)}</span>}
        </span>
      )}
      <Break choice={choice} />
      {frame.resumes.map((link, index) => (
        <Resume key={link.global ?? index} choice={choice} link={link} />
      ))}
      {others.length > 0 && (
        <span class="step others">
          <span>Also compiled as</span>
          <FrameLinks choice={choice} frames={others} />
        </span>
      )}
    </nav>
  );
}
