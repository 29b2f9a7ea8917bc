// A run of torch.compile, indexed for the questions that its layout asks.
import type {
  FrameSummary,
  GraphBreak,
  LogSummary,
  Site,
  StackEntry,
} from "../../../../wasm/report";
import { commonEnd, quotationsOf } from "../../engine/beside";

/** A line of a file. */
export interface Place {
  file: string;
  line: number;
}

/** As a view holds it in `site`. */
export const keyOf = ({ file, line }: Place): string => `${file}:${line}`;

export const isSamePlace = (one: Place | undefined, other: Place | undefined): boolean =>
  one !== undefined && one.file === other?.file && one.line === other.line;

export function groupBy<Item, Key>(items: Item[], keyFor: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const group = groups.get(keyFor(item)) ?? [];
    group.push(item);
    groups.set(keyFor(item), group);
  }
  return groups;
}

function isIn(call: StackEntry | undefined, frame: FrameSummary | undefined): boolean {
  if (!call || call.file !== frame?.file || call.line < (frame.firstLine ?? 0)) return false;
  return call.name === frame.name || call.name === frame.sourceName;
}

// Every call of a module passes through these, and nobody will change them.
const PLUMBING = /[\\/]torch[\\/](nn[\\/]modules[\\/]module\.py|_dynamo[\\/])/;

/** What the source shows on one of its lines. */
export interface LineMark {
  line: number;
  /** The line is this place. */
  site?: Site;
  /** A call on the line led to these. */
  leadsTo: Site[];
  /** Functions that start here, and were not compiled for a reason other than a break. */
  uncompiled: LogSummary["notCompiled"];
}

export class Run {
  readonly #frames: Map<string, FrameSummary>;
  readonly #breaksByFrame: Map<string | null, GraphBreak[]>;
  readonly #breaksBySite: Map<number | null, GraphBreak[]>;
  readonly #ownLines = new Map<GraphBreak, StackEntry>();
  /** The files that it names. */
  readonly files: string[];

  constructor(readonly log: LogSummary) {
    this.#frames = new Map(log.frames.map((frame) => [frame.function, frame]));
    this.#breaksByFrame = groupBy(log.breaks, (one) => one.function);
    this.#breaksBySite = groupBy(log.breaks, ({ site }) => site);
    const isShown = (file: string): boolean =>
      !PLUMBING.test(file) || [...log.sites, ...log.frames].some((one) => one.file === file);
    this.files = [...quotationsOf(log).keys()].filter(isShown);
    for (const breaks of groupBy(log.breaks, ({ rank }) => rank).values())
      this.#findOwnLines(breaks);
  }

  frame(name: string | null | undefined): FrameSummary | undefined {
    return this.#frames.get(name ?? "");
  }

  siteAt(key: string): Site | undefined {
    return this.log.sites.find((site) => keyOf(site) === key);
  }

  siteOf(graphBreak: { site: number | null } | undefined): Site | undefined {
    return this.log.sites[graphBreak?.site ?? -1];
  }

  breaksIn(frame: FrameSummary | undefined): GraphBreak[] {
    return (frame && this.#breaksByFrame.get(frame.function)) ?? [];
  }

  breaksAt(site: Site): GraphBreak[] {
    return this.#breaksBySite.get(this.log.sites.indexOf(site)) ?? [];
  }

  /** The frame's break at that place, or else its last. */
  breakOf(frame: FrameSummary | undefined, site?: Site): GraphBreak | undefined {
    const breaks = this.breaksIn(frame);
    return breaks.find((one) => this.siteOf(one) === site) ?? breaks.at(-1);
  }

  /** The line of the frame's own function on which a break, perhaps in a callee, stopped it. */
  ownLineOf(graphBreak: GraphBreak): StackEntry | undefined {
    return this.#ownLines.get(graphBreak);
  }

  // After a break in a callee, TorchDynamo compiles each function on the way down to it, and breaks
  // again in each. Only the first of those breaks has the calls, so the others are looked up in it.
  #findOwnLines(breaks: GraphBreak[]): void {
    let descent: StackEntry[] = [];
    let lastSite: number | null = null;
    for (const one of breaks) {
      if (one.stack.length || one.site !== lastSite) descent = one.stack;
      lastSite = one.site;
      const frame = this.frame(one.function);
      const site = this.siteOf(one);
      const index = descent.findIndex((call) => isIn(call, frame));
      const own = descent[index] ?? [site?.stack.at(-1)].find((call) => isIn(call, frame));
      if (own) this.#ownLines.set(one, own);
      descent = descent.slice(index + 1);
    }
  }

  /** The frame whose own code broke on that line, on the way to the site. */
  frameAt(site: Site, place: Place): FrameSummary | undefined {
    const found = this.breaksAt(site).find((one) => isSamePlace(this.ownLineOf(one), place));
    return this.frame(found?.function);
  }

  /** The frame that shows a place best: its own or, failing that, the nearest caller's. */
  frameFor(site: Site): FrameSummary | undefined {
    for (const call of [site, ...site.stack.toReversed()]) {
      const frame = this.frameAt(site, call);
      if (frame) return frame;
    }
    return this.frame(site.frames[0]);
  }

  /** The calls that led to a site, outermost first: the frame's own, unless the site's include them. */
  callsTo(site: Site, frame: FrameSummary | undefined): StackEntry[] {
    const own = this.breaksIn(frame).find((one) => this.siteOf(one) === site)?.stack ?? [];
    const isPart = own.every((call) => site.stack.some((one) => isSamePlace(one, call)));
    return (isPart ? site.stack : own).filter(
      (call) => isSamePlace(call, site) || !PLUMBING.test(call.file),
    );
  }

  /** The compilations of the same code, the frame itself among them. */
  compilationsOf(frame: FrameSummary): FrameSummary[] {
    const codeOf = ({ id, rank, run }: FrameSummary): string =>
      [id?.slice(0, id.lastIndexOf("/")), rank, run].join();
    return frame.id ? this.log.frames.filter((one) => codeOf(one) === codeOf(frame)) : [frame];
  }

  marksIn(file: string): LineMark[] {
    const marks = new Map<number, LineMark>();
    const markOn = (line: number): LineMark => {
      if (!marks.has(line)) marks.set(line, { line, leadsTo: [], uncompiled: [] });
      return marks.get(line) as LineMark;
    };
    for (const site of this.log.sites) {
      if (site.file === file) markOn(site.line).site = site;
      for (const call of [site, ...this.breaksAt(site)].flatMap(({ stack }) => stack)) {
        if (call.file !== file || isSamePlace(call, site)) continue;
        const { leadsTo } = markOn(call.line);
        if (!leadsTo.includes(site)) leadsTo.push(site);
      }
    }
    for (const one of this.log.notCompiled)
      if (one.file === file && one.line && one.site === null) markOn(one.line).uncompiled.push(one);
    return [...marks.values()].sort((a, b) => a.line - b.line);
  }

  /** The lines of a file that the log quotes, by number. */
  linesQuotedFrom(file: string): Map<number, string> {
    const calls = [...this.log.sites, ...this.log.breaks.flatMap(({ stack }) => stack)];
    const quoted = calls.filter((call) => call.file === file && call.text);
    return new Map(quoted.map(({ line, text }) => [line, text?.trim().split("\n")[0] ?? ""]));
  }

  /** As much of the end of a path as tells it from the run's other files. */
  shortName(file: string): string {
    const others = this.files.filter((one) => one !== file);
    const shared = Math.max(0, ...others.map((one) => commonEnd(one, file)));
    return file
      .split(/[\\/]/)
      .slice(-shared - 1)
      .join("/");
  }

  placeWords({ file, line }: { file: string | null; line: number | null }): string {
    return file ? `${this.shortName(file)}${line ? `:${line}` : ""}` : "";
  }
}

const runs = new WeakMap<LogSummary, Run>();

export function runOf(log: LogSummary): Run {
  if (!runs.has(log)) runs.set(log, new Run(log));
  return runs.get(log) as Run;
}

/** Each frame that starts a function, followed by those that resume it. */
export function inOrderOfResuming(frames: FrameSummary[]): FrameSummary[] {
  const present = new Set(frames.map((frame) => frame.function));
  const byCaller = groupBy(frames, ({ caller }) => (present.has(caller ?? "") ? caller : null));
  const ordered: FrameSummary[] = [];
  const pending = (byCaller.get(null) ?? []).toReversed();
  for (let frame = pending.pop(); frame; frame = pending.pop()) {
    ordered.push(frame);
    pending.push(...(byCaller.get(frame.function) ?? []).toReversed());
  }
  return ordered;
}
