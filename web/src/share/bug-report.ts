// Markdown for a GitHub issue. All that the user wrote goes inside code fences.
import type { Listing } from "../../../wasm/report";
import type { Outcome } from "../engine/columns";
import { handlerWords, positionWords } from "../model/words";
import type { View } from "../state/view";

const MOST_CHARACTERS = 65_536;
const MOST_LINK = 30_000;

interface Part {
  summary?: string;
  language?: string;
  text: string;
}

function listingText({ name, instructions, exceptionTable, lineTable }: Listing): string {
  return [
    `${name}:`,
    ...instructions.map(({ position, offset, op, arg, meaning }) =>
      `${String(position[0] ?? "--").padStart(5)} ${String(offset).padStart(5)}  ${op.padEnd(22)} ${arg ?? ""}${meaning ? ` (${meaning})` : ""}`.trimEnd(),
    ),
    "Exception table (ends are exclusive):",
    ...exceptionTable.map((range) => `  ${range.start} to ${range.end} ${handlerWords(range)}`),
    "Line table:",
    ...lineTable.map(
      ({ start, end, position }) => `  ${start} to ${end}: ${positionWords(position)}`,
    ),
  ].join("\n");
}

function findingsOf({ report }: Outcome): string[] {
  const listings = [...(report.original ? [report.original] : []), ...report.pieces];
  return [
    ...listings.flatMap(({ name, faults }) =>
      faults.map(
        ({ offset, cause }) => `${name}${offset === null ? "" : `, offset ${offset}`}: ${cause}`,
      ),
    ),
    ...report.refusals.map(
      (one) => `${one.function}, offset ${one.offset}: not split: ${one.reason}`,
    ),
    ...(report.assemblyFaults ?? []).map(
      ({ line, cause }) => `edited text, line ${line}: ${cause}`,
    ),
  ].map((finding) => `Python ${report.python}: ${finding}`);
}

function render({ summary, language = "text", text }: Part, room: number): string {
  const kept =
    text.length > room
      ? `${text.slice(0, room).toWellFormed()}\n[cut to fit; the link has it all]`
      : text;
  const longest = (kept.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length), 2);
  const fence = "`".repeat(longest + 1);
  const block = `${fence}${language}\n${kept.replace(/\n$/, "")}\n${fence}`;
  return summary ? `<details><summary>${summary}</summary>\n\n${block}\n\n</details>` : block;
}

export function bugReport(
  view: View,
  outcomes: Outcome[],
  troubles: string[],
  link: string | undefined,
): string {
  const versions = outcomes.map(
    ({ report }) => `Python ${view.source ? RUNTIMES[report.python]?.exact : report.python}`,
  );
  const findings = [...troubles, ...outcomes.flatMap(findingsOf)];
  const listings = outcomes.flatMap(({ report: { python, original, pieces } }): Part[] => [
    { summary: `Python ${python}: original`, text: original ? listingText(original) : "" },
    { summary: `Python ${python}: rewritten`, text: pieces.map(listingText).join("\n\n") },
  ]);
  const build = (room: number): string =>
    [
      view.source && render({ language: "python", text: view.source }, 4 * room),
      `${[`opsplit ${OPSPLIT_VERSION}`, ...versions].join(", ")}.`,
      ...listings.filter(({ text }) => text).map((part) => render(part, room)),
      findings.length
        ? `Verifier findings:\n\n${render({ text: findings.join("\n") }, room)}`
        : "The verifier found no faults.",
      link && link.length <= MOST_LINK
        ? link
        : "The view is too large for a link here: attach its saved file.",
    ]
      .filter(Boolean)
      .join("\n\n");
  let room = MOST_CHARACTERS;
  while (build(room).length > MOST_CHARACTERS) room = Math.floor(room * 0.9);
  return build(room);
}
