// The course that is being taken, and the way from one of its lessons to another.
import { computed, signal } from "@preact/signals";
import { page } from "../page";
import type { View } from "../state/view";
import builtIn from "./built-in.md?raw";
import { type Course, type Lesson, readCourse } from "./course";
import { handoutOfPage, type LessonCode } from "./handout";

/** A course is known by its Markdown. The built-in one goes by the empty text, so links stay short. */
export const BUILT_IN = "";
export const markdownOf = (text: string): string => text || builtIn;

const MOST_REMEMBERED = 4;
const courses = new Map<string, Course>();

export function courseOf(text: string): Course {
  const course = courses.get(text) ?? readCourse(markdownOf(text));
  if (courses.size >= MOST_REMEMBERED) courses.clear();
  courses.set(text, course);
  return course;
}

export const openCourseText = computed(() => page.main.view.value.course);
const openLessonId = computed(() => page.main.view.value.lesson);

export const currentLesson = computed(() =>
  courseOf(openCourseText.value).lessons.find(({ id }) => id === openLessonId.value),
);

/** The menu goes on offering a course after its lesson was closed. */
export const lastCourseText = signal(IS_VIEWER ? handoutOfPage().course : BUILT_IN);
openCourseText.subscribe((text) => {
  if (text) lastCourseText.value = text;
});

/** A saved page cannot compile, so it offers only the lessons whose code it holds. */
export function offeredLessons(text: string): Lesson[] {
  const { lessons } = courseOf(text);
  if (!IS_VIEWER) return lessons;
  const handout = handoutOfPage();
  return handout.course === text
    ? lessons.filter(({ id }) => Object.hasOwn(handout.lessons, id))
    : [];
}

/** With its code, if that is for a saved page. */
export function viewOfLesson(text: string, lesson: Lesson, code?: LessonCode): View {
  const { view } = lesson;
  const other = view.other && { ...view.other, ...code?.other };
  return { ...view, ...code?.own, other, course: text, lesson: lesson.id };
}

export function openLesson(text: string, lesson: Lesson, asStep = true): void {
  const code = IS_VIEWER ? handoutOfPage().lessons[lesson.id] : undefined;
  page.open(viewOfLesson(text, lesson, code), { asStep });
}

export function openFirstLesson(text: string): void {
  const [first] = offeredLessons(text);
  if (first) openLesson(text, first);
}

/** A link or a file may give a course and nothing else. It then opens on its first lesson. */
export function arriveAtLesson(): void {
  const { course, input } = page.main.view.peek();
  const named = currentLesson.peek();
  const lacksSource = input.kind === "source" && !input.text;
  if (named ? !lacksSource : !course) return;
  const offered = offeredLessons(course);
  const lesson = offered.find(({ id }) => id === named?.id) ?? offered[0];
  const { input: given } = lesson?.view ?? {};
  // A lesson that has no source either is open already.
  const isOpen = lesson === named && given?.kind === "source" && !given.text;
  if (lesson && !isOpen) openLesson(course, lesson, false);
}

export const closeLesson = (): void => page.main.step({ course: "", lesson: "" });
