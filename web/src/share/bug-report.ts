// "Copy bug report": Markdown for a GitHub issue. Its listings are the core's own text.
import type { DecompileReport } from "../../../wasm/report";
import { checkText } from "../engine/compiler-check";
import { askAbout, askText, diffOf, type Side } from "../engine/core";
import { optionsOf } from "../engine/request";
import type { Outcome, Settled, Trouble } from "../state/document";
import { sourceOf } from "../state/input";
import { messageOf } from "../state/notices";
import type { OffsetBreak } from "../state/view";
import { type Block, markdownOf, type Paragraph } from "./markdown";

type Result = Settled["results"][number];
type Printer = (outcome: Outcome, side: Side, id: number) => Promise<string>;

// GitHub's limit for the body of an issue.
const MOST_CHARACTERS = 65_536;
const MOST_LINK = 30_000;

const NO_LINK =
  "No link to this view can be given here. Attach it instead: File, Save as web page.";
const CARRIED = "The bytecode came with the view, and was not checked against the source.";

const pythonOf = ({ python, outcome }: Result): string | undefined =>
  outcome?.report.python ?? python;

// ---- What was asked ----

function versionsLine({ view, results }: Settled): string {
  const pythons = results.flatMap((result) => {
    const python = pythonOf(result);
    const isCompiledHere = view.input.kind === "source" && !result.outcome?.isCarried;
    return python ? `Python ${isCompiledHere ? RUNTIMES[python]?.exact : python}` : [];
  });
  return `${[`opsplit ${OPSPLIT_VERSION}`, ...pythons].join(", ")}.`;
}

const shellWord = (word: string): string =>
  /^[\w.,:@-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

/** As the command line takes them. */
function flagsOf(options: object): string {
  const flags = Object.entries(options).flatMap(([name, given]) => {
    const flag = `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
    const values: unknown[] = [given].flat().filter((one) => one !== undefined && one !== false);
    return values.map((one) => (one === true ? flag : `${flag} ${shellWord(String(one))}`));
  });
  return flags.join(" ") || "none";
}

function settingsOf({ view, results }: Settled): Block {
  const options = results.map((result) => {
    const used = { ...(result.outcome?.options ?? optionsOf(view)), assembly: undefined };
    const title = results.length > 1 ? `Options for ${pythonOf(result)}` : "Options";
    return `${title}: ${flagsOf(used)}`;
  });
  const lines = [view.file && `File: ${view.file}`, ...options, view.call && `Call: ${view.call}`];
  return { text: lines.filter(Boolean).join("\n") };
}

// ---- What came of it ----

const asInstructions: Printer = (outcome, side, id) =>
  askText(outcome, side, "dis", { function: `@${id}` });

const asPython: Printer = async (outcome, side, id) => {
  const options = { function: `@${id}` };
  const { report } = await askAbout<DecompileReport>(outcome, side, "decompile", options);
  const texts = report.functions.map(async (one) => {
    const check = await checkText(outcome, side, one).catch(() => undefined);
    const reason = check && "fault" in check ? check.fault : one.reason;
    return reason ? `# Not exact: ${reason}\n${one.text}` : one.text;
  });
  return (await Promise.all(texts)).join("\n");
};

/** The parts that could never fit are not asked for. */
async function printSide(outcome: Outcome, side: Side, print: Printer): Promise<string> {
  const { original, pieces } = outcome.report;
  let text = "";
  for (const listing of side === "original" ? [original] : pieces) {
    if (!listing || text.length > MOST_CHARACTERS) break;
    const printed = await print(outcome, side, listing.id).catch(
      (error) => `# ${messageOf(error)}`,
    );
    text += `${printed.trimEnd()}\n\n`;
  }
  return text.trimEnd();
}

async function listingsOf(outcome: Outcome): Promise<Block[]> {
  const title = `Python ${outcome.report.python}`;
  const blocks: Block[] = [];
  if (outcome.report.log)
    blocks.push({ summary: "Graph breaks", text: await askText(outcome, "original", "breaks") });
  for (const side of ["original", "rewritten"] as const) {
    const instructions = await printSide(outcome, side, asInstructions);
    const python = await printSide(outcome, side, asPython);
    blocks.push(
      { summary: `${title}: ${side}`, text: instructions },
      { summary: `${title}: ${side}, as Python`, text: python, language: "python" },
    );
  }
  blocks.push({ summary: `${title}: edited assembly`, text: outcome.options.assembly ?? "" });
  return blocks.filter(({ text }) => text);
}

function troubleLine({ message, where }: Trouble): string {
  const [line] = where ?? [];
  return line ? `line ${line}: ${message}` : message;
}

function staleLine({ function: name, offset, place }: OffsetBreak): string {
  const where = place ? `on line ${place.line}` : `at offset ${offset}`;
  return `the break ${where} of ${name} was set on other instructions, and is left out`;
}

function findingsIn({ report, edits, staleBreaks }: Outcome): string[] {
  const listings = [...(report.original ? [report.original] : []), ...report.pieces];
  const faults = listings.flatMap(({ name, faults }) =>
    faults.map(
      ({ offset, cause }) => `${name}${offset === null ? "" : `, offset ${offset}`}: ${cause}`,
    ),
  );
  return [
    ...faults,
    ...report.refusals.map(
      (one) => `${one.function}, offset ${one.offset}: not split: ${one.reason}`,
    ),
    ...staleBreaks.map(staleLine),
    ...report.emptyLines.map(
      (line) => `the break on line ${line} has no instruction, and is left out`,
    ),
    ...(report.assemblyFaults ?? []).map(
      ({ line, cause }) => `edited text, line ${line}: ${cause}`,
    ),
    ...edits
      .filter(({ isApplied }) => !isApplied)
      .map(({ stored }) => `the edited text of ${stored.function} is left out`),
  ];
}

/** A break on an instruction belongs to one version. */
function otherVersionsBreaks({ view, results }: Settled): string[] {
  const shown = results.map(pythonOf);
  return view.at
    .filter(({ python }) => view.input.kind === "source" && !shown.includes(python))
    .map(
      (one) =>
        `the break at offset ${one.offset} of ${one.function} is for Python ${one.python}, and is left out`,
    );
}

function findingsOf(settled: Settled): Paragraph[] {
  const { results } = settled;
  const lines = results.flatMap((result) => {
    const python = pythonOf(result);
    const found = [
      ...(result.trouble ? [troubleLine(result.trouble)] : []),
      ...(result.outcome ? findingsIn(result.outcome) : []),
    ];
    return found.map((finding) => (python ? `Python ${python}: ${finding}` : finding));
  });
  lines.push(...otherVersionsBreaks(settled));
  return lines.length
    ? ["Findings:", { text: lines.join("\n") }]
    : ["The verifier found no faults."];
}

async function programOf(settled: Settled): Promise<Paragraph[]> {
  const source = sourceOf(settled.view.input);
  const outcomes = settled.results.flatMap(({ outcome }) => outcome ?? []);
  const listings = await Promise.all(outcomes.map(listingsOf));
  return [
    ...(source ? [{ language: "python", text: source, weight: 4 }] : []),
    versionsLine(settled),
    ...(outcomes.some(({ isCarried }) => isCarried) ? [CARRIED] : []),
    settingsOf(settled),
    ...listings.flat(),
    ...findingsOf(settled),
  ];
}

async function verdictsOn(old: Outcome, newer: Outcome): Promise<string[]> {
  const { verdict, functions } = await diffOf(old, newer);
  const details = functions
    .filter((one) => one.verdict !== "identical")
    .flatMap((one) => [
      [one.function, one.verdict, one.reason].filter(Boolean).join(": "),
      ...(one.excerpt ? [one.excerpt.trimEnd()] : []),
    ]);
  return [verdict, ...details];
}

/** Version by version. `diff` does not read logs. */
async function comparisonOf(first: Settled, second: Settled): Promise<Paragraph[]> {
  const blocks: Block[] = [];
  for (const [index, { outcome: old }] of first.results.entries()) {
    const newer = second.results[index]?.outcome;
    if (!old || !newer || old.report.log || newer.report.log) continue;
    const verdicts = await verdictsOn(old, newer).catch((error) => [messageOf(error)]);
    const { python, function: name } = old.report;
    blocks.push({
      text: `Python ${python}, ${name} and ${newer.report.function}: ${verdicts.join("\n")}`,
    });
  }
  return blocks.length ? ["**Compared**", ...blocks] : [];
}

async function bodyOf([first, second]: Settled[]): Promise<Paragraph[]> {
  if (!first || !second) return first ? programOf(first) : [];
  return [
    "**First**",
    ...(await programOf(first)),
    "**Second**",
    ...(await programOf(second)),
    ...(await comparisonOf(first, second)),
  ];
}

/** Of one program, or of two and how they compare. */
export async function bugReport(programs: Settled[], link: string | undefined): Promise<string> {
  const last = link && link.length <= MOST_LINK ? link : NO_LINK;
  return markdownOf([...(await bodyOf(programs)), last], MOST_CHARACTERS);
}
