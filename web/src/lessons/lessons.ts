import { open } from "../state/store";
import { BLANK, type View } from "../state/view";
import { BASICS } from "./basics";
import type { Lesson } from "./lesson";
import { REPLAYS } from "./replays";
import { SPLITS } from "./splits";

export type { Lesson };
export const LESSONS = [...BASICS, ...SPLITS, ...REPLAYS];

export function assemblyFor({ replay, view }: Lesson, state: "broken" | "fixed"): View["assembly"] {
  return replay
    ? [{ python: view.python?.[0] ?? "", function: "f", text: replay.text(replay[state]) }]
    : [];
}

export function openLesson(lesson: Lesson): void {
  open({
    ...BLANK,
    function: "f",
    ...lesson.view,
    lesson: lesson.id,
    assembly: assemblyFor(lesson, "broken"),
  });
}
