// How fates, frames and the cost of a break read.
import type { JSX } from "preact";
import type { BreakEffect, Fate, FrameSummary, Site } from "../../../../wasm/report";
import { counted, listed } from "../../model/words";
import type { Run } from "./run";

export const FATES: Record<Fate, { title: string; meaning: string }> = {
  compiled: { title: "compiled", meaning: "TorchDynamo gave it new code." },
  skipped: { title: "skipped", meaning: "TorchDynamo gave up on it, so it runs as plain Python." },
  limit: { title: "limit", meaning: "It reached the recompile limit." },
  failed: { title: "failed", meaning: "The backend or TorchDynamo raised an error." },
  stopped: { title: "stopped", meaning: "A graph break was an error." },
  unknown: { title: "unknown", meaning: "The log does not say what became of it." },
};

export const EFFECTS: Record<BreakEffect, string> = {
  stopped: "stopped the run",
  skipped: "runs as plain Python",
  "rest-skipped": "runs as plain Python from here",
  resumed: "resumes",
};

export const NO_REASON = "A break whose reason the log does not give";

type Fated = { fate: Fate; cause: string | null };

export function fateWords({ fate, cause }: Fated): string {
  if (fate !== "skipped" || cause) return FATES[fate].meaning;
  return "It runs as plain Python. TorchDynamo gives no reason where it finds nothing to compile.";
}

export function FateBadge({ fate, cause }: Fated): JSX.Element {
  const isHarmless = fate === "skipped" && !cause;
  return (
    <span class={`fate is-${isHarmless ? "unknown" : fate}`} title={fateWords({ fate, cause })}>
      {FATES[fate].title}
    </span>
  );
}

export const isResume = ({ name, sourceName, caller }: FrameSummary): boolean =>
  caller !== null || (sourceName !== null && name !== sourceName);

/** Such as "forward, resumed [3/0]". */
export function frameTitle(frame: FrameSummary): string {
  const name = frame.sourceName ?? frame.name ?? "A frame";
  return `${name}${isResume(frame) ? ", resumed" : ""}${frame.id ? ` [${frame.id}]` : ""}`;
}

/** What its breaks cost beyond cutting a graph in two. Backticks mark code. */
export function costWords(run: Run, site: Site): string {
  if (site.effect === "stopped") return "It stopped the run.";
  if (!site.effect || site.effect === "resumed") return "";
  const dearest = run.breaksAt(site).filter(({ effect }) => effect === site.effect);
  const names = [...new Set(dearest.flatMap((one) => run.frame(one.function)?.sourceName ?? []))];
  const named = names.length <= 2 && listed(names.map((name) => `\`${name}\``));
  const who = named || (names.length ? counted(names.length, "function") : "A function");
  if (site.effect === "rest-skipped") return `The rest of ${who} runs as plain Python.`;
  return `${who} ${names.length > 1 ? "run" : "runs"} as plain Python.`;
}

/** Nothing, for a run of one process. */
export function rankWords(run: Run, ranks: number[]): string {
  if (!ranks.length || run.log.ranks.length < 2) return "";
  if (ranks.length === run.log.ranks.length) return `all ${ranks.length} ranks`;
  return `only ${ranks.length > 1 ? "ranks" : "rank"} ${ranks.join(", ")}`;
}
