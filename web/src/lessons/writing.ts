// Which kept course this tab is writing. It is still open after a reload.
import { signal } from "@preact/signals";
import { attempt } from "../state/browser";

const KEY = "opsplit.writing";

/** Empty while none is. */
export const writtenId = signal(attempt(() => sessionStorage.getItem(KEY)) ?? "");
writtenId.subscribe((id) => {
  attempt(() => (id ? sessionStorage.setItem(KEY, id) : sessionStorage.removeItem(KEY)));
});

/** Set to have the writer add the view as a lesson, as soon as it is there. */
export const isLessonWanted = signal(false);

/** The course on the screen follows the writer for as long as it has this text. */
export const previewedText = signal("");
