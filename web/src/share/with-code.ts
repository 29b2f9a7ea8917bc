// A view together with the code that was compiled from it, so that it opens without Python.
import { fromUint8Array } from "js-base64";
import type { Document, Settled } from "../state/document";
import { linkFor } from "../state/link";
import type { Program, View } from "../state/view";

/** Past this, issue trackers stop showing an address as a link. */
export const LONGEST_RENDERED = 4000;
// A link is not worth waiting for a version that is still being downloaded.
const MOST_WAIT = 1000;

const documentsOf = (main: Document): Document[] => [main, main.partner.peek() ?? []].flat();

/** Waits until the document, and any that it is compared with, have caught up with one view. */
export async function settledTogether(main: Document): Promise<Settled[]> {
  const keys = (): unknown[] =>
    documentsOf(main).flatMap(({ key, columns }) => [key.peek(), columns.peek()]);
  const asked = keys();
  const settled = await Promise.all(documentsOf(main).map((doc) => doc.settled()));
  const now = keys();
  const isSame = now.length === asked.length && now.every((key, index) => key === asked[index]);
  return isSame ? settled : settledTogether(main);
}

/** The whole view, with each program's fields changed as `change` says. */
function withEach(main: Document, change: (doc: Document) => Partial<Program>): View {
  const [view, second] = [main.view.peek(), main.partner.peek()];
  const other = view.other && second && { ...view.other, ...change(second) };
  return { ...view, ...change(main), other };
}

function codeOf(doc: Document): Pick<Program, "compiled"> {
  const current = doc.kind.peek() === "source" ? doc.outcomes.peek().filter(doc.isCurrent) : [];
  const compiled = current.map(({ report, input }) => [
    report.python,
    fromUint8Array(input as Uint8Array),
  ]);
  return { compiled: Object.fromEntries(compiled) };
}

/** What a saved page cannot find out for itself. */
function findingsOf(doc: Document): Pick<Program, "problems" | "mismatched"> {
  const findings: Pick<Program, "problems" | "mismatched"> = { problems: {}, mismatched: [] };
  for (const { python, trouble, carried } of doc.columns.peek()) {
    const problem = trouble.peek();
    if (!python) continue;
    if (problem) findings.problems[python] = { message: problem.message, where: problem.where };
    else if (carried.peek() === "different") findings.mismatched.push(python);
  }
  return findings;
}

/** For a saved page: with each chosen version's code, or the reason that it has none. */
export async function viewWithCode(main: Document): Promise<View> {
  const columns = documentsOf(main).flatMap((doc) => doc.columns.peek());
  await Promise.all(columns.map((column) => column.checked()));
  await settledTogether(main);
  return withEach(main, (doc) => ({ ...codeOf(doc), ...findingsOf(doc) }));
}

/** `site` and the view's link, which carries the code if trackers would still render it. */
export async function linkToShare(main: Document, site: string): Promise<string> {
  await Promise.race([settledTogether(main), new Promise((wake) => setTimeout(wake, MOST_WAIT))]);
  const bare = { compiled: {}, problems: {}, mismatched: [] };
  const withoutCode = withEach(main, () => bare);
  const withCode = withEach(main, (doc) => ({ ...bare, ...codeOf(doc) }));
  const plain = site + (await linkFor(withoutCode));
  if (plain.length > LONGEST_RENDERED) return plain;
  const carrying = await linkFor(withCode).catch(() => undefined);
  return carrying && (site + carrying).length <= LONGEST_RENDERED ? site + carrying : plain;
}
