// Fills in reproducer.py: a script that runs the original and the rewritten program.
import { fromUint8Array } from "js-base64";
import { originalPycOf } from "../engine/core";
import type { Outcome } from "../state/document";
import { sourceOf } from "../state/input";
import template from "./reproducer.py?raw";

/** JSON's strings are Python's too. A long one is written as several, one to a line. */
function literal(text: string): string {
  const lines = text.match(/[^\n]{1,88}\n?|\n/gu) ?? [""];
  return lines.length > 1
    ? `(\n${lines.map((line) => `    ${JSON.stringify(line)}\n`).join("")})`
    : JSON.stringify(lines[0]);
}

/** `call` is apart from the outcome because it can change while the outcome stays. */
export async function reproducerOf(outcome: Outcome, call: string): Promise<string> {
  const { view, report, output } = outcome;
  const values: Record<string, string> = {
    PYTHON: report.python,
    SOURCE: sourceOf(view.input),
    CALL: call.trim(),
    ORIGINAL: fromUint8Array(await originalPycOf(outcome)),
    REWRITTEN: fromUint8Array(output),
  };
  return template.replace(/"%(\w+)%"/g, (_, name: string) => literal(values[name] ?? ""));
}
