// The `key: value` lines of a `settings` or `goal` fence.
import type { Block } from "./markdown";

/** Something that the author of a course must mend. */
export interface Problem {
  line: number;
  message: string;
}

export interface Field {
  key: string;
  value: string;
  line: number;
}

export function fieldsOf(fence: Block, problems: Problem[]): Field[] {
  const fields: Field[] = [];
  for (const [nth, text] of fence.first.content.split("\n").entries()) {
    const line = fence.line + 1 + nth;
    const [, key, value = ""] = /^\s*([\w.-]+)\s*: ?(.*)$/s.exec(text) ?? [];
    if (key) fields.push({ key, value: value.trimEnd(), line });
    else if (text.trim() && !text.trimStart().startsWith("#"))
      problems.push({ line, message: "Write this as “name: value”." });
  }
  return fields;
}

/** Of a value such as `a, b` or `a b`. */
export const itemsOf = (value: string): string[] => value.split(/[\s,]+/).filter(Boolean);
