// The source files of a run: those that a capture holds, and those that were opened beside a log.
// An opened file knows little more than its name, so the log's own quotations say which it is.
import type { LogSummary } from "../../../wasm/report";
import { page } from "../page";
import { tidy } from "../state/input";

export interface SourceFile {
  file: string;
  text: string;
}

/** What a log shows of one line of a file. */
interface Quotation {
  line: number;
  /** In words, for a warning. */
  was: string;
  fits(text: string): boolean;
}

export interface LinkedSource {
  text: string;
  /** The first thing that the log says of the file, and that is not true of this text. */
  misfit: Quotation | undefined;
}

const partsOf = (path: string): string[] => path.split(/[\\/]/);
export const baseName = (path: string): string => partsOf(path).at(-1) ?? path;

/** How many names two paths end in alike. */
export function commonEnd(one: string, other: string): number {
  const [ours, theirs] = [partsOf(one).reverse(), partsOf(other).reverse()];
  const parting = ours.findIndex((part, index) => part !== theirs[index]);
  return parting < 0 ? ours.length : parting;
}

/** For every file that the log names, also where it quotes nothing. */
export function quotationsOf(log: LogSummary): Map<string, Quotation[]> {
  const byFile = new Map<string, Map<number, Quotation>>();
  const linesOf = (file: string): Map<number, Quotation> =>
    byFile.get(file) ?? (byFile.set(file, new Map()).get(file) as Map<number, Quotation>);
  for (const { file, firstLine, name, sourceName } of log.frames) {
    const lines = file ? linesOf(file) : undefined;
    if (!firstLine || !name || name !== sourceName || name.startsWith("<")) continue;
    const fits = (text: string): boolean => text.startsWith("@") || text.includes(`def ${name}`);
    lines?.set(firstLine, { line: firstLine, was: `the start of \`${name}\``, fits });
  }
  for (const site of log.sites) linesOf(site.file);
  for (const { file, line, text } of log.breaks.flatMap(({ stack }) => stack)) {
    const lines = linesOf(file);
    const quoted = text?.trim().split("\n")[0]?.trim();
    if (quoted) lines.set(line, { line, was: `\`${quoted}\``, fits: (one) => one === quoted });
  }
  return new Map([...byFile].map(([file, lines]) => [file, [...lines.values()]]));
}

function misfitsOf(text: string, quotations: Quotation[]): Quotation[] {
  const lines = text.split("\n");
  return quotations.filter(({ line, fits }) => !fits(lines[line - 1]?.trim() ?? ""));
}

/** The file of the log that an opened one most likely is. */
function pathOf({ file, text }: SourceFile, quoted: Map<string, Quotation[]>): string | undefined {
  if (quoted.has(file)) return file;
  const namesakes = [...quoted].filter(([path]) => commonEnd(path, file) > 0);
  const ranked = namesakes.map(([path, quotations]) => ({
    path,
    likeness: commonEnd(path, file),
    evidence: quotations.length - 2 * misfitsOf(text, quotations).length,
  }));
  return ranked.sort((a, b) => b.likeness - a.likeness || b.evidence - a.evidence)[0]?.path;
}

/** By the paths that the log names. */
export function linkSources(log: LogSummary, opened: SourceFile[]): Map<string, LinkedSource> {
  const quoted = quotationsOf(log);
  const linked = new Map<string, LinkedSource>();
  for (const source of [...log.sources, ...opened]) {
    const path = pathOf(source, quoted);
    const text = tidy(source.text);
    if (path) linked.set(path, { text, misfit: misfitsOf(text, quoted.get(path) ?? [])[0] });
  }
  return linked;
}

const openLog = (): LogSummary | undefined => page.main.outcomes.peek()[0]?.report.log;

/** Whether the open log names a file of that name. */
export function logMentions(name: string): boolean {
  const log = openLog();
  return log !== undefined && [...quotationsOf(log).keys()].some((path) => baseName(path) === name);
}

/** Under the paths that the open log has for them, so that two of one name can both be kept. */
export function withPathsOfLog(sources: SourceFile[]): SourceFile[] {
  const log = openLog();
  const quoted = log ? quotationsOf(log) : new Map();
  return sources.map((source) => ({ ...source, file: pathOf(source, quoted) ?? source.file }));
}
