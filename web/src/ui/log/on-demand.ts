// When the page takes the layout for a run. That layout is downloaded only then.
import { computed } from "@preact/signals";
import { perDocument } from "../../state/document";
import { dataOf, isRecord } from "../../state/input";
import { onDemand } from "../panels/on-demand";

// In characters. While a longer log is being read, it is not worth putting in the editor.
const MOST_EDITED = 200_000;

/** `dis` output is a log too, but tells of no run. */
export const isRun = perDocument((doc) =>
  computed((): boolean => {
    const [column] = doc.columns.value;
    const kind = doc.kind.value;
    const log = column?.outcome.value?.report.log;
    if (log) return log.fromTorch || kind === "capture";
    if (!isRecord(kind) || column?.trouble.value) return false;
    return kind === "capture" || dataOf(doc.view.value.input).length > MOST_EDITED;
  }),
);

export const RunLayout = onDemand(async () => (await import("./RunLayout")).RunLayout);
