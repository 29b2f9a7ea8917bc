// Keeps the chosen function chosen while the source is edited. Functions of one name are numbered,
// as in `<lambda>#2`, so its name changes when another is put above it.
import type { Text, Transaction } from "@codemirror/state";
import type { ExploreReport, FunctionEntry } from "../../../../wasm/report";
import { codeOf, follow, type Stretch } from "./following";

const unnumbered = (name: string): string => name.replace(/#\d+/g, "");

function namesakesOn({ functions }: ExploreReport, name: string, line: number): FunctionEntry[] {
  return functions.filter(
    (one) => one.firstLine === line && unnumbered(one.function) === unnumbered(name),
  );
}

/** Where each function of that name may start on the line. */
function startsOn(doc: Text, number: number, name: string): Stretch[] {
  const line = doc.line(number);
  const start = unnumbered(name).endsWith("<lambda>") ? /\blambda\b/g : /\S.*/g;
  return [...codeOf(line.text).matchAll(start)].map(({ 0: text, index }) => ({
    from: line.from + index,
    to: line.from + index + text.length,
  }));
}

export class ChosenFunction {
  #chosen: { name: string; start: Stretch; isMoved: boolean } | undefined;

  follow(edit: Transaction): void {
    const chosen = this.#chosen;
    const start = chosen && follow(edit, chosen.start);
    this.#chosen = chosen && start && { ...chosen, start, isMoved: true };
  }

  #anchor(doc: Text, report: ExploreReport, name: string): void {
    const line = report.functions.find((one) => one.function === name)?.firstLine ?? 0;
    const nth = namesakesOn(report, name, line).findIndex((one) => one.function === name);
    const start = line >= 1 && line <= doc.lines ? startsOn(doc, line, name)[nth] : undefined;
    this.#chosen = start && { name, start, isMoved: false };
  }

  /** What the function that was chosen as `name` is called in a report on the present text. */
  nameIn(doc: Text, report: ExploreReport, name: string): string {
    const chosen = this.#chosen;
    let present = name;
    if (chosen?.name === name && chosen.isMoved) {
      const line = doc.lineAt(chosen.start.from).number;
      const nth = startsOn(doc, line, name).findIndex(({ to }) => to > chosen.start.from);
      present = namesakesOn(report, name, line)[nth]?.function ?? name;
    }
    this.#anchor(doc, report, present);
    return present;
  }

  forget(): void {
    this.#chosen = undefined;
  }
}
