// Beside the source: why the chosen place breaks, what to try, and the calls that led there.
import type { JSX } from "preact";
import type { FrameSummary, Site, StackEntry } from "../../../../wasm/report";
import { isCodeFocus, selectionOf } from "../../model/light";
import { Inspector } from "../panels/Inspector";
import { type Choice, chooseSite } from "./choice";
import { isSamePlace, keyOf } from "./run";
import { FateBadge, fateWords, frameTitle, NO_REASON } from "./words";

// A log is a stranger's text, so only PyTorch's own list of breaks is linked.
const PYTORCH_PAGE =
  /^https:\/\/(meta-pytorch|pytorch-labs)\.github\.io\/compile-graph-break-site\//;

/** Backticks mark code. PyTorch's settings have long names, which may wrap after a dot. */
function Wrapped({ text }: { text: string }): JSX.Element {
  const parts = text.split("`").map((part, index) => {
    const pieces = part.split(/(?<=\w\.)(?=\w)/).flatMap((piece) => [piece, <wbr key={piece} />]);
    return index % 2 ? <code key={part}>{pieces}</code> : pieces;
  });
  return <>{parts}</>;
}

function Call({ choice, call }: { choice: Choice; call: StackEntry }): JSX.Element {
  const { run, place } = choice;
  const site = choice.site as Site;
  const frame = run.frameAt(site, call);
  return (
    <li>
      <button
        type="button"
        aria-current={isSamePlace(place, call)}
        title={call.text ?? undefined}
        onClick={() => chooseSite(choice, site, call)}
      >
        <b class="place">{run.placeWords(call)}</b>{" "}
        <span class="quiet cut">{frame?.sourceName ?? call.name}</span>{" "}
        {isSamePlace(site.userLine ?? undefined, call) && <span class="fate">your code</span>}{" "}
        {frame && frame.fate !== "compiled" && <FateBadge {...frame} />}
      </button>
    </li>
  );
}

function SiteDetails({ choice, site }: { choice: Choice; site: Site }): JSX.Element {
  const { run, frame } = choice;
  const calls = run.callsTo(site, frame);
  const hints = site.hints.map((hint) => (
    <p key={hint} class="hint">
      <b>Hint</b> <Wrapped text={hint} />
    </p>
  ));
  return (
    <>
      <h3>
        <Wrapped text={site.reason ?? NO_REASON} />
      </h3>
      {site.explanation && (
        <p>
          <Wrapped text={site.explanation} />
        </p>
      )}
      {hints[0]}
      {calls.length > 1 && (
        <ol class="calls" aria-label="The calls that led here, innermost first">
          {calls.toReversed().map((call, index) => (
            <Call key={`${index} ${keyOf(call)}`} choice={choice} call={call} />
          ))}
        </ol>
      )}
      {hints.slice(1)}
      {site.otherReasons.map((reason) => (
        <p key={reason} class="quiet">
          Also here: <Wrapped text={reason} />
        </p>
      ))}
      {site.link && PYTORCH_PAGE.test(site.link) && (
        <a href={site.link} target="_blank" rel="noreferrer">
          PyTorch's page on this kind of break
        </a>
      )}
    </>
  );
}

function FrameDetails({ frame }: { frame: FrameSummary }): JSX.Element {
  const isWhole = frame.fate === "compiled" && !frame.resumes.length;
  return (
    <>
      <h3>{frameTitle(frame)}</h3>
      <p>
        {fateWords(frame)} {isWhole && "The log shows no break in it."}
      </p>
      {frame.cause && <pre>{frame.cause}</pre>}
    </>
  );
}

export function Details({ choice }: { choice: Choice }): JSX.Element {
  const { doc, run, site, frame } = choice;
  if (isCodeFocus(selectionOf(doc).value))
    return (
      <div class="card pane run-details">
        <Inspector />
      </div>
    );
  const guards = run.log.recompiles.filter(({ frames }) => frames.includes(frame?.function ?? ""));
  const hasOwnCause = frame && ["limit", "failed"].includes(frame.fate);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <section class="card run-details" aria-label="Why" tabIndex={0} key={site && keyOf(site)}>
      <div class="panel">
        {frame && (!site || hasOwnCause) && <FrameDetails frame={frame} />}
        {site && <SiteDetails choice={choice} site={site} />}
        {guards.length > 0 && <h4>No earlier compilation fitted, because of this guard</h4>}
        {guards.map(({ guard }) => (
          <pre key={guard}>{guard}</pre>
        ))}
        {!frame && !site && <p class="quiet">{run.log.headline}</p>}
      </div>
    </section>
  );
}
