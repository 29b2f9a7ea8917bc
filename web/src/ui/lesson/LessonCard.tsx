// The lesson above the source. All that reads or draws a course is downloaded when one is opened.
import { computed } from "@preact/signals";
import type { JSX } from "preact";
import { page } from "../../page";
import { onDemand } from "../panels/on-demand";

const OpenLesson = onDemand(async () => (await import("./OpenLesson")).OpenLesson);

export const hasLesson = computed(() => {
  const { course, lesson } = page.main.view.value;
  return Boolean(course || lesson);
});

export function LessonCard(): JSX.Element | null {
  return hasLesson.value ? <OpenLesson /> : null;
}
