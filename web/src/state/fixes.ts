// One-click repairs for source that was copied out of its setting.

import { sourceInput, sourceOf } from "./input";
import type { View } from "./view";

export interface Fix {
  label: string;
  source: string;
}

function withoutPrompts(lines: string[]): string[] {
  return lines.map((line) => {
    const [, code] = /^\s*(?:>>>|\.\.\.)(?: |$)(.*)/.exec(line) ?? [];
    return code ?? (line.trim() ? `# ${line}` : line);
  });
}

export function fixFor(source: string): Fix | undefined {
  const lines = source.split("\n");
  const first = lines.find((line) => /^\s*[^\s#]/.test(line)) ?? "";
  const indent = /^[ \t]*/.exec(first)?.[0] ?? "";
  if (first.startsWith(">>>", indent.length))
    return { label: "Remove the >>> prompts", source: withoutPrompts(lines).join("\n") };
  if (!indent) return undefined;
  const dedented = lines.map((line) =>
    line.startsWith(indent) ? line.slice(indent.length) : line,
  );
  return { label: "Remove the common indent", source: dedented.join("\n") };
}

/** Whether each line starts inside a triple-quoted string, whose text an indent would change. */
function startsInString(source: string): boolean[] {
  const token = /#.*|("""|''')(?:\\[\s\S]|[\s\S])*?\1|(["'])(?:\\[\s\S]|.)*?\2/g;
  const masked = source.replace(token, (text) => text.replaceAll("\n", "\n\0"));
  return masked.split("\n").map((line) => line.startsWith("\0"));
}

/**
 * Puts top-level code into a function, and calls it. Imports at the top stay there, as some are
 * allowed nowhere else. The breaks become breaks on the same statements' new lines.
 */
export function wrappedInFunction(shown: View, breakLines: number[]): Partial<View> {
  const source = sourceOf(shown.input);
  const lines = source.trimEnd().split("\n");
  const inString = startsInString(source);
  const first = Math.max(
    0,
    lines.findIndex((line) => !/^(\s*(#.*)?|(import|from) [^(\\]*)$/.test(line)),
  );
  let name = "main";
  while (new RegExp(`\\b${name}\\b`).test(source)) name += "_";
  const body = lines.map((line, index) => (line && !inString[index] ? `    ${line}` : line));
  const moved = (line: number): number => (line > first ? line + 1 : line);
  const unmarked = breakLines.filter((line) => !lines[line - 1]?.includes("graph_break"));
  const wrapped = [...lines.slice(0, first), `def ${name}():`, ...body.slice(first)];
  return {
    input: sourceInput(`${wrapped.join("\n")}\n\n\n${name}()\n`),
    lines: [...new Set([...shown.lines, ...unmarked])].map(moved),
    skipMarkers: shown.skipMarkers.map(moved),
    at: [],
    skipAt: [],
    function: "",
    selection: undefined,
  };
}
