// What a run printed, raised and gave.
import type { JSX } from "preact";
import type { Run } from "../../run/run";
import { session } from "../../run/session";
import { stepper } from "../../run/stepping";
import { isWhole, type Raised, STOPPED, type Transcript } from "../../run/transcript";
import { Switch } from "../controls/Switch";
import { Message } from "../shell/Notices";
import { Status } from "./Status";

// Laying out a megabyte of text would freeze the page; the comparison still uses all of it.
const MOST_SHOWN = 40_000;
const MOST_FRAMES = 50;
const LINKS: Record<Raised["link"], string> = {
  "": "",
  cause: "\n\nThat was the direct cause of this:\n",
  context: "\n\nWhile that was handled, this was raised:\n",
};

const SAME_RANDOM =
  "Random numbers are the same on every run here, so that runs can be compared. Call random.seed with a number for others.";

function tracebackOf({ frames, earlier, text, link }: Raised): string {
  const rows = frames.slice(-MOST_FRAMES).map(({ name, line }) => `  line ${line}, in ${name}\n`);
  const skipped = earlier + frames.length - rows.length;
  const gap = skipped ? `  … ${skipped} earlier frames\n` : "";
  return `Traceback:\n${gap}${rows.join("")}${text}${LINKS[link]}`;
}

function abridged(output: string): string {
  if (output.length <= MOST_SHOWN) return output;
  const gap = `\n… ${output.length - MOST_SHOWN} more characters …\n`;
  return output.slice(0, MOST_SHOWN / 2) + gap + output.slice(-MOST_SHOWN / 2);
}

interface SideProps {
  caption: string;
  transcript: Transcript;
  total?: number | string;
}

function Side({ caption, transcript, total }: SideProps): JSX.Element {
  const { output, result, exit, exceptions, cutShort } = transcript;
  return (
    <div>
      <p class="caption">{caption}</p>
      {cutShort && cutShort !== STOPPED && <Message isError text={cutShort} />}
      <pre>
        {abridged(output)}
        {exit && <span class="raised">{`${exit}\n`}</span>}
        {result !== undefined && <b>→ {result}</b>}
        {exceptions && <span class="raised">{exceptions.map(tracebackOf).join("")}</span>}
      </pre>
      {typeof total === "number" && (
        <p class="total" title="Of its own code, from the first line of the module">
          <b>{total.toLocaleString("en")}</b> instructions ran
        </p>
      )}
      {typeof total === "string" && <p class="quiet">{total}</p>}
    </div>
  );
}

function InputBox({ run: { records, input } }: { run: Run }): JSX.Element {
  const send = (event: SubmitEvent): void => {
    event.preventDefault();
    const line = new FormData(event.currentTarget as HTMLFormElement).get("line");
    session.start(records, [...input, String(line)]);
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
      <button type="button" onClick={() => session.start(records, [...input, false])}>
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

/** Python counts characters, not UTF-16 units. */
function OutputSoFar(): JSX.Element | null {
  const { output = "" } = stepper.recording.value?.transcript ?? {};
  if (!output) return null;
  const printed = stepper.moment.value?.step.printed ?? 0;
  const text = [...output.slice(0, 2 * printed)].slice(0, printed).join("");
  return (
    <div>
      <p class="caption">printed up to this step</p>
      <pre class="so-far">{text.slice(-2000)}</pre>
    </div>
  );
}

function Sides({ run, isCurrent }: { run: Run; isCurrent: boolean }): JSX.Element {
  return (
    <div class={isCurrent ? "sides" : "sides out-of-date"}>
      {run.programs.map(({ title, outcome }, nth) => {
        const transcript = run.transcripts[nth];
        if (!transcript || transcript.badCall) return null;
        const caption = `${title}, on ${outcome.report.python}`;
        return (
          <Side key={title} caption={caption} transcript={transcript} total={run.totals?.[nth]} />
        );
      })}
    </div>
  );
}

const isSilent = ({ output, result, exit, exceptions }: Transcript): boolean =>
  !output && result === undefined && !exit && !exceptions;

/** What there is to say or to do about a run that still holds. */
function Remarks({ run }: { run: Run }): JSX.Element {
  const { refusal, transcripts, records, activity, isStopped } = run;
  const badCall = transcripts.find((one) => one.badCall)?.badCall;
  const limitation = transcripts.map(limitationOf).find(Boolean);
  const hasEnded = !activity && !isStopped && transcripts.length > 0 && transcripts.every(isWhole);
  return (
    <>
      {refusal && <Message isError text={refusal} />}
      {badCall && (
        <Message
          isError
          text={`The call has a syntax error, so nothing ran. SyntaxError: ${badCall}`}
        />
      )}
      {limitation && <Message text={limitation} />}
      {hasEnded && !records && transcripts.every(isSilent) && (
        <p class="quiet">Nothing was printed. Give a call to run one of the functions.</p>
      )}
      {!activity && !IS_VIEWER && transcripts.some(({ wantsInput }) => wantsInput) && (
        <InputBox run={run} />
      )}
    </>
  );
}

function canCount({ activity, transcripts, annotated }: Run): boolean {
  if (IS_VIEWER) return annotated !== undefined;
  const isFree = !activity || activity === "counting";
  return isFree && transcripts.length > 0 && transcripts.every(isWhole);
}

export function Output({ run }: { run: Run }): JSX.Element {
  const isCurrent = session.current.value !== undefined;
  return (
    <>
      {IS_VIEWER && run.transcripts.length > 0 && (
        <p class="recorded">This is a recording, made when the page was saved. Nothing runs.</p>
      )}
      <OutputSoFar />
      <div role="status">
        <Status run={run} isCurrent={isCurrent} />
      </div>
      {isCurrent && <Remarks run={run} />}
      <Sides run={run} isCurrent={isCurrent} />
      {run.transcripts.some(({ drewRandom }) => drewRandom) && <p class="quiet">{SAME_RANDOM}</p>}
      {isCurrent && canCount(run) && (
        <Switch on={session.showsCounts.value} onChange={session.showCounts}>
          Show counts and specialised instructions
        </Switch>
      )}
    </>
  );
}
