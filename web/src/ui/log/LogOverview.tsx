// A log's first answer: its frames as a tree, and why each broke, was skipped or was compiled again.
import type { JSX } from "preact";
import type { FrameSummary, GraphBreak, LogSummary } from "../../../../wasm/report";
import { outcomes } from "../../engine/columns";
import { counted } from "../../model/words";
import { step } from "../../state/store";

const MOST_DEPTH = 6;
const OUTCOMES = {
  resumed: "TorchDynamo resumed after it.",
  skipped: "TorchDynamo gave up on the frame.",
};

const baseName = (file: string | null): string => file?.split(/[\\/]/).at(-1) ?? "?";

function Break({ graphBreak }: { graphBreak: GraphBreak }): JSX.Element {
  const { file, line, reason, explanation, hints, stack, outcome } = graphBreak;
  const text = stack.at(-1)?.text;
  return (
    <details class="graph-break">
      <summary>
        {reason ?? "A break whose reason the log does not give"}{" "}
        <span class="quiet">
          {baseName(file)}:{line ?? "?"}
        </span>
      </summary>
      {text && <pre>{text}</pre>}
      <p>
        {explanation} {outcome && OUTCOMES[outcome]}
      </p>
      {hints.map((hint) => (
        <p key={hint} class="quiet">
          Hint: {hint}
        </p>
      ))}
    </details>
  );
}

function Folded({ title, text }: { title: string; text: string | null }): JSX.Element | null {
  return text ? (
    <details>
      <summary>{title}</summary>
      <pre>{text}</pre>
    </details>
  ) : null;
}

interface FrameProps {
  frame: FrameSummary;
  breaks: GraphBreak[];
  depth: number;
  /** If it is the frame that is shown. */
  details: LogSummary["chosen"] | undefined;
}

function Frame({ frame, breaks, depth, details }: FrameProps): JSX.Element {
  const title = `${frame.name ?? frame.function}${frame.id ? ` [${frame.id}]` : ""}`;
  return (
    <li style={{ marginLeft: `${Math.min(depth, MOST_DEPTH) * 0.7}rem` }}>
      {frame.hasBytecode ? (
        <button
          type="button"
          class="link"
          aria-current={Boolean(details)}
          onClick={() => step({ function: frame.function, selection: undefined })}
        >
          {title}
        </button>
      ) : (
        <code>{title}</code>
      )}
      {frame.skipped && <p class="raised">Skipped: {frame.skipped}</p>}
      <Folded title="Compiled again, because a guard failed" text={frame.recompile} />
      {breaks.map((one, nth) => (
        <Break key={`${nth} ${one.line}`} graphBreak={one} />
      ))}
      <Folded title="Graph" text={details?.graph ?? null} />
      <Folded title="Guards" text={details?.guards ?? null} />
    </li>
  );
}

function groupBy<Item>(
  items: Item[],
  keyOf: (item: Item) => string | null,
): Map<string | null, Item[]> {
  const groups = new Map<string | null, Item[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item)) ?? [];
    group.push(item);
    groups.set(keyOf(item), group);
  }
  return groups;
}

/** Each frame is followed by those that resume it. A caller always comes earlier in the log. */
function inTreeOrder(frames: FrameSummary[]): [FrameSummary, number][] {
  const children = groupBy(frames, ({ caller }) => caller);
  const ordered: [FrameSummary, number][] = [];
  const pending = (children.get(null) ?? [])
    .map((frame): [FrameSummary, number] => [frame, 0])
    .reverse();
  for (let next = pending.pop(); next; next = pending.pop()) {
    ordered.push(next);
    for (const child of [...(children.get(next[0].function) ?? [])].reverse())
      pending.push([child, next[1] + 1]);
  }
  return ordered;
}

export function LogOverview(): JSX.Element | null {
  const report = outcomes.value[0]?.report;
  const log = report?.log;
  if (!log?.fromTorch) return null;
  const breaks = groupBy(log.breaks, (one) => one.function);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <section class="card overview" aria-label="Overview" tabIndex={0}>
      <h2>
        {counted(log.breaks.length, "graph break")} in {counted(log.frames.length, "frame")}
      </h2>
      {log.advice && <p class="message">{log.advice}</p>}
      <ul>
        {inTreeOrder(log.frames).map(([frame, depth]) => (
          <Frame
            key={frame.function}
            frame={frame}
            depth={depth}
            breaks={breaks.get(frame.function) ?? []}
            details={frame.function === report?.function ? log.chosen : undefined}
          />
        ))}
      </ul>
      {breaks.get(null)?.map((one, nth) => (
        <Break key={`${nth} ${one.line}`} graphBreak={one} />
      ))}
    </section>
  );
}
