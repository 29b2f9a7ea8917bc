import type { Outcome } from "../engine/columns";
import { SAVED_FORMAT } from "../engine/files";
import { view } from "../state/store";
import { toStored } from "../state/view";
import template from "./reproducer.py?raw";

function download(ending: string, contents: BlobPart): void {
  const link = document.createElement("a");
  link.download = (view.peek().file.replace(/\.[^.]*$/, "") || "opsplit") + ending;
  link.href = URL.createObjectURL(new Blob([contents]));
  link.click();
  setTimeout(URL.revokeObjectURL, 60_000, link.href);
}

export function saveView(): void {
  download(
    ".view.json",
    JSON.stringify({ opsplit: SAVED_FORMAT, view: toStored(view.peek()) }, null, 1),
  );
}

// JSON's strings are Python's too.
function literal(text: string): string {
  const lines = text.match(/[^\n]{1,88}\n?|\n/gu) ?? [""];
  return lines.length > 1
    ? `(\n${lines.map((line) => `    ${JSON.stringify(line)}\n`).join("")})`
    : JSON.stringify(lines[0]);
}

function reproducer({ report, input, output }: Outcome): string {
  const { source, call } = view.peek();
  const values: Record<string, string> = {
    PYTHON: report.python,
    SOURCE: source,
    CALL: call.trim(),
    ORIGINAL: (input as Uint8Array).toBase64(),
    REWRITTEN: output.toBase64(),
  };
  return template.replace(/"%(\w+)%"/g, (_, name: string) => literal(values[name] ?? ""));
}

export function downloadsFor(outcome: Outcome): [label: string, start: () => void][] {
  const { report, output } = outcome;
  const json: [string, () => void] = [
    "JSON report",
    () => download(`.${report.python}.json`, JSON.stringify(report, null, 1)),
  ];
  if (!report.runnable) return [json];
  return [
    ["Rewritten .pyc", () => download(`.${report.python}.pyc`, output)],
    json,
    [
      "Reproducer .py",
      () => download(`_repro_${report.python.replace(".", "")}.py`, reproducer(outcome)),
    ],
  ];
}
