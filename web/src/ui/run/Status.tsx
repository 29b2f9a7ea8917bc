// Above the output: what is under way, or the verdict.
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { ASPECTS, type Aspect, differences } from "../../run/aspects";
import { type Activity, isBeforeAndAfter, type Run } from "../../run/run";
import { session } from "../../run/session";
import { isWhole, STOPPED, type Transcript } from "../../run/transcript";
import type { Verdict } from "../../run/verdict";

const ACTIVITIES: Record<Activity, string> = {
  running: "Running",
  recording: "Recording the steps",
  judging: "Working out the verdict",
  counting: "Counting",
};

function Progress({ activity }: { activity: Activity }): JSX.Element {
  const [seconds, setSeconds] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setSeconds((before) => before + 1), 1000);
    return () => clearInterval(timer);
  }, []);
  return (
    <p class="quiet activity">
      {ACTIVITIES[activity]}… <progress aria-hidden="true" />
      {seconds > 0 && <span aria-hidden="true">{seconds} s</span>}
    </p>
  );
}

function headline({ differing, varying }: Verdict): [kind: string, words: string] {
  if (differing.length) return ["disagrees", "The two runs differ."];
  if (varying.length) return ["unsure", "The original varies by itself."];
  return ["agrees", "The two runs agree."];
}

function VerdictLine({ verdict, split }: { verdict: Verdict; split?: Transcript }): JSX.Element {
  const { differing, varying, remarks } = verdict;
  if (!differing.length && split?.reachedBreak === false)
    return (
      <p class="verdict unsure">
        <strong>The break was not reached.</strong> No hand-over ran, so this run says nothing about
        the split. Give a call that gets to the break.
      </p>
    );
  const [kind, words] = headline(verdict);
  const signOf = (aspect: Aspect): string => {
    if (differing.includes(aspect)) return "✗";
    return varying.includes(aspect) ? "≈" : "✓";
  };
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

/** Two programs need not do the same, so this is a fact and no verdict. */
function Likeness({ transcripts: [first, second] }: Run): JSX.Element | null {
  if (!first || !second || !isWhole(first) || !isWhole(second)) return null;
  const unlike = differences(first, second).filter((aspect) => aspect !== "traceback lines");
  const words = new Intl.ListFormat("en").format(unlike);
  return <p>{words ? `They do not give the same ${words}.` : "They print and give the same."}</p>;
}

function OutOfDate({ request }: Run): JSX.Element {
  const { python } = session.request.value;
  const isOtherVersion = request.python && python && request.python !== python;
  return (
    <p class="verdict unsure">
      <strong>Out of date.</strong>{" "}
      {isOtherVersion
        ? `This ran on ${request.python}. Run it again for ${python}.`
        : "This is from before the last change. Run it again."}
    </p>
  );
}

export function Status({ run, isCurrent }: { run: Run; isCurrent: boolean }): JSX.Element {
  const { activity, verdict, isStopped, programs, transcripts } = run;
  if (!isCurrent) return <OutOfDate {...run} />;
  const comparesTwo = programs.length > 1 && !isBeforeAndAfter(programs);
  return (
    <>
      {activity && <Progress key={activity} activity={activity} />}
      {isStopped && <p class="verdict unsure">{STOPPED}</p>}
      {verdict && <VerdictLine verdict={verdict} split={transcripts[1]} />}
      {comparesTwo && !activity && <Likeness {...run} />}
    </>
  );
}
