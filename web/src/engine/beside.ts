// The source of a log's chosen frame: from a capture, or from a file that was opened beside the log.
import { computed } from "@preact/signals";
import { inputKind, view } from "../state/store";
import { outcomes } from "./columns";

const baseName = (path: string): string | undefined => path.split(/[\\/]/).at(-1);

export const sourceBeside = computed((): string | undefined => {
  const report = inputKind.value === "source" ? undefined : outcomes.value[0]?.report;
  const file = report?.log?.frames.find((frame) => frame.function === report.function)?.file ?? "";
  const opened = view.value.sources.find((one) => baseName(one.file) === baseName(file));
  return report?.log?.chosen.source ?? opened?.text;
});

/** Whether the open log has a frame in a file of that name. */
export function logMentions(name: string): boolean {
  return Boolean(
    outcomes.peek()[0]?.report.log?.frames.some(({ file }) => baseName(file ?? "") === name),
  );
}
