// Writes a view as a lesson, which course.ts reads back as the same view.
import { type StoredView, toStored, type View } from "../state/view";
import { FORMAT } from "./course";
import { DEFAULTS, SECOND, type Settings, writeSetting } from "./settings";

export const NEW_COURSE = `# My course

\`\`\`settings
format: ${FORMAT}
\`\`\`
`;

/** Longer than any run of backticks in the text, so that nothing in it can end the fence. */
export function fenced(label: string, text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}${label}\n${text.replace(/([^\n])$/, "$1\n")}${fence}`;
}

function inputFences({ source, log }: StoredView, which: string): string[] {
  if (log !== undefined) return [fenced(`log${which}`, log)];
  return source === undefined ? [] : [fenced(`python${which}`, source)];
}

function settingLines(stored: Settings, prefix: string): string[] {
  const entries = Object.entries(stored).filter(
    ([key, value]) => key in DEFAULTS && value !== undefined,
  );
  return entries.map(([key, value]) => writeSetting(prefix + key, value));
}

/** `shownFunction` is the one on the screen. `defaults` are the course's, which the view may undo. */
export function lessonText(
  title: string,
  view: View,
  shownFunction: string,
  defaults: Settings,
): string {
  const stored = toStored(view);
  const [edit] = view.assembly;
  const isInView = edit?.python === view.python[0] && edit?.function === shownFunction;
  const hasFence = isInView && view.assembly.length === 1;
  const undone = Object.keys(defaults).filter((key) => key !== "selection");
  const own = {
    ...Object.fromEntries(undone.map((key) => [key, DEFAULTS[key]])),
    ...stored,
    ...(hasFence && { function: shownFunction, assembly: undefined }),
  };
  const settings = [...settingLines(own, ""), ...settingLines(stored.other ?? {}, SECOND)];
  const blocks = [
    `## ${title}`,
    ...inputFences(stored, ""),
    ...inputFences(stored.other ?? {}, " second"),
    ...(settings.length ? [fenced("settings", settings.join("\n"))] : []),
    ...(hasFence && edit ? [fenced("assembly", edit.text)] : []),
  ];
  return `${blocks.join("\n\n")}\n`;
}
