// One-click repairs for source that was copied out of its setting.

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
