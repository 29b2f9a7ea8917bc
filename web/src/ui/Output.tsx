import type { JSX } from "preact";
import type { Verdict } from "../run/compare";
import type { Transcript } from "../run/sandbox";
import type { Run } from "../run/session";
import { Message } from "./Notices";

// Laying out a megabyte of text would freeze the page; the comparison still uses all of it.
const MOST_SHOWN = 40_000;

function VerdictLine({ verdict }: { verdict: Verdict }): JSX.Element {
  const agrees = verdict.every(([, same]) => same);
  return (
    <p class={agrees ? "verdict agrees" : "verdict disagrees"}>
      <strong>{agrees ? "The two runs agree." : "The two runs differ."}</strong>
      {verdict.map(([aspect, same]) => (
        <span key={aspect} class={same ? "" : "unlike"}>
          {" "}
          {same ? "✓" : "✗"} {aspect}
        </span>
      ))}
    </p>
  );
}

function Side({
  title,
  transcript: { output, result, exception, cutShort },
}: {
  title: string;
  transcript: Transcript;
}): JSX.Element {
  const shown =
    output.length > MOST_SHOWN
      ? `${output.slice(0, MOST_SHOWN / 2)}\n… ${output.length - MOST_SHOWN} more characters …\n${output.slice(-MOST_SHOWN / 2)}`
      : output;
  const frames = exception?.frames
    .slice(-50)
    .map(({ name, line }) => `  line ${line}, in ${name}\n`)
    .join("");
  return (
    <div>
      <p class="caption">{title}</p>
      {cutShort && <Message isError={cutShort !== "Stopped."} text={cutShort} />}
      <pre>
        {shown}
        {result !== undefined && <b>→ {result}</b>}
        {exception && <span class="raised">{`Traceback:\n${frames}${exception.text}`}</span>}
      </pre>
    </div>
  );
}

export function Output({
  run: { isRunning, records, refusal, transcripts, verdict },
}: {
  run: Run;
}): JSX.Element {
  const missing = transcripts[0]?.exception?.missing;
  const isSilent =
    verdict &&
    transcripts.every(
      ({ output, result, exception }) => !output && result === undefined && !exception,
    );
  return (
    <>
      {refusal && <Message isError={refusal !== "Stopped."} text={refusal} />}
      <div role="status">
        {isRunning ? <p class="quiet">Running…</p> : verdict && <VerdictLine verdict={verdict} />}
      </div>
      {missing && (
        <Message
          text={`The module “${missing}” is not available here: code runs in your browser, with most of Python's standard library and nothing else. The listings do not need it. To run the split, replace what comes from it with plain Python, or download the reproducer.`}
        />
      )}
      {isSilent && !records && (
        <p class="quiet">Nothing was printed. Give a call to run one of the functions.</p>
      )}
      <div class="sides">
        {transcripts.map((transcript, side) => (
          <Side
            key={side ? "rewritten" : "original"}
            title={side ? "rewritten" : "original"}
            transcript={transcript}
          />
        ))}
      </div>
    </>
  );
}
