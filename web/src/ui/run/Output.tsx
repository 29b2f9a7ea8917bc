// What a run printed, raised and gave, and the verdict on it.
import type { JSX } from "preact";
import { ASPECTS, type Aspect } from "../../run/compare";
import { isRunOutOfDate, type Run, start } from "../../run/session";
import type { Raised, Transcript } from "../../run/transcript";
import type { Verdict } from "../../run/verdict";
import { Message } from "../shell/Notices";

// Laying out a megabyte of text would freeze the page; the comparison still uses all of it.
const MOST_SHOWN = 40_000;
const MOST_FRAMES = 50;
const LINKS: Record<Raised["link"], string> = {
  "": "",
  cause: "\n\nThat was the direct cause of this:\n",
  context: "\n\nWhile that was handled, this was raised:\n",
};

function headline({ differing, varying, transcripts }: Verdict): [kind: string, words: string] {
  if (differing.length) return ["disagrees", "The two runs differ."];
  if (transcripts[1].reachedBreak === false) return ["unsure", "The break was not reached."];
  if (varying.length) return ["unsure", "The original varies by itself."];
  return ["agrees", "The two runs agree."];
}

function VerdictLine({ verdict }: { verdict: Verdict }): JSX.Element {
  const { differing, varying, remarks, transcripts } = verdict;
  const [kind, words] = headline(verdict);
  const signOf = (aspect: Aspect): string => {
    if (differing.includes(aspect)) return "✗";
    return varying.includes(aspect) ? "≈" : "✓";
  };
  if (kind === "unsure" && transcripts[1].reachedBreak === false)
    return (
      <p class="verdict unsure">
        <strong>{words}</strong> No hand-over ran, so this run says nothing about the split. Give a
        call that gets to the break.
      </p>
    );
  return (
    <>
      <p class={`verdict ${kind}`}>
        <strong>{words}</strong>
        {ASPECTS.map((aspect) => (
          <span key={aspect} class={differing.includes(aspect) ? "unlike" : ""}>
            {" "}
            {signOf(aspect)} {aspect}
          </span>
        ))}
      </p>
      {remarks.map((remark) => (
        <p key={remark}>{remark}</p>
      ))}
    </>
  );
}

function tracebackOf({ frames, text, link }: Raised): string {
  const rows = frames.slice(-MOST_FRAMES).map(({ name, line }) => `  line ${line}, in ${name}\n`);
  const skipped =
    frames.length > MOST_FRAMES ? `  … ${frames.length - MOST_FRAMES} earlier frames\n` : "";
  return `Traceback:\n${skipped}${rows.join("")}${text}${LINKS[link]}`;
}

function abridged(output: string): string {
  if (output.length <= MOST_SHOWN) return output;
  const gap = `\n… ${output.length - MOST_SHOWN} more characters …\n`;
  return output.slice(0, MOST_SHOWN / 2) + gap + output.slice(-MOST_SHOWN / 2);
}

function Side({ title, transcript }: { title: string; transcript: Transcript }): JSX.Element {
  const { output, result, exceptions, cutShort } = transcript;
  return (
    <div>
      <p class="caption">{title}</p>
      {cutShort && <Message isError={cutShort !== "Stopped."} text={cutShort} />}
      <pre>
        {abridged(output)}
        {result !== undefined && <b>→ {result}</b>}
        {exceptions && <span class="raised">{exceptions.map(tracebackOf).join("")}</span>}
      </pre>
    </div>
  );
}

function InputBox({ run: { records, input } }: { run: Run }): JSX.Element {
  const send = (event: SubmitEvent): void => {
    event.preventDefault();
    const line = new FormData(event.currentTarget as HTMLFormElement).get("line");
    start(records, [...input, String(line)]);
  };
  return (
    <form class="controls" onSubmit={send}>
      <input
        type="text"
        name="line"
        class="call"
        aria-label="Input"
        placeholder="The program waits for a line"
        autocomplete="off"
        ref={(box) => box?.focus()}
      />
      <button type="submit">Send</button>
      <button type="button" onClick={() => start(records, [...input, false])}>
        End the input
      </button>
    </form>
  );
}

function limitationOf(transcript: Transcript | undefined): string | undefined {
  if (transcript?.missingModule)
    return `The module “${transcript.missingModule}” is not available here: code runs in your browser, with most of Python's standard library and nothing else. The listings do not need it. To run the split, replace what comes from it with plain Python, or download the reproducer.`;
  if (transcript?.needsEventLoop)
    return "asyncio.run cannot work here, as Python in a browser cannot wait. Drive the coroutine yourself with .send(None), or download the reproducer.";
  return undefined;
}

function Status({ run: { isRunning, verdict } }: { run: Run }): JSX.Element | null {
  if (isRunOutOfDate.value)
    return (
      <p class="verdict unsure">
        <strong>Out of date.</strong> This is from before the last change. Run it again.
      </p>
    );
  if (isRunning) return <p class="quiet">Running…</p>;
  return verdict ? <VerdictLine verdict={verdict} /> : null;
}

export function Output({ run }: { run: Run }): JSX.Element {
  const { refusal, transcripts, verdict, records, isRunning } = run;
  const limitation = limitationOf(transcripts[0]);
  const isSilent = transcripts.every(
    ({ output, result, exceptions }) => !output && result === undefined && !exceptions,
  );
  const waits =
    !isRunning && !isRunOutOfDate.value && transcripts.some(({ wantsInput }) => wantsInput);
  return (
    <>
      {refusal && !isRunOutOfDate.value && (
        <Message isError={refusal !== "Stopped."} text={refusal} />
      )}
      <div role="status">
        <Status run={run} />
      </div>
      {limitation && <Message text={limitation} />}
      {verdict && isSilent && !records && (
        <p class="quiet">Nothing was printed. Give a call to run one of the functions.</p>
      )}
      {waits && <InputBox run={run} />}
      <div class={isRunOutOfDate.value ? "sides out-of-date" : "sides"}>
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
