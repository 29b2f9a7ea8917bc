// What the Lessons menu lists.
import type { JSX } from "preact";
import { NEW_COURSE } from "../../lessons/lesson-text";
import { keptCourse, keptCourses, shelve } from "../../lessons/shelf";
import {
  BUILT_IN,
  courseOf,
  currentLesson,
  lastCourseText,
  markdownOf,
  offeredLessons,
  openCourseText,
  openLesson,
} from "../../lessons/taking";
import { isLessonWanted, writtenId } from "../../lessons/writing";
import { page } from "../../page";
import "../../styles/lesson.css";

function Lessons({ text }: { text: string }): JSX.Element | null {
  const { title, lessons } = courseOf(text);
  const offered = offeredLessons(text);
  const openId = text === openCourseText.value ? currentLesson.value?.id : undefined;
  return offered.length === 0 ? null : (
    <>
      <p>{title}</p>
      {offered.map((lesson) => (
        <button
          type="button"
          key={lesson.id}
          aria-current={lesson.id === openId}
          onClick={() => openLesson(text, lesson)}
        >
          {lessons.indexOf(lesson) + 1}. {lesson.title}
        </button>
      ))}
    </>
  );
}

/** Goes on with the course that was written last, or else begins one. */
function write(): void {
  if (!keptCourse(writtenId.peek())) writtenId.value = keptCourses()[0]?.id ?? shelve(NEW_COURSE);
}

function addView(): void {
  isLessonWanted.value = true;
  write();
}

function editOpenCourse(): void {
  writtenId.value = shelve(markdownOf(openCourseText.peek()));
}

async function saveOpenCourse(): Promise<void> {
  const text = openCourseText.peek();
  const loading = import("../../lessons/make-handout");
  await loading.then((made) => made.saveCourseAsPage(text), page.sayNotOpened);
}

function TeacherItems(): JSX.Element {
  return (
    <>
      {!writtenId.value && (
        <>
          <button type="button" onClick={write}>
            Write a course…
          </button>
          <button type="button" onClick={addView}>
            Add this view as a lesson
          </button>
        </>
      )}
      {currentLesson.value && (
        <>
          <button type="button" onClick={editOpenCourse}>
            Edit a copy of this course
          </button>
          <button type="button" onClick={saveOpenCourse}>
            Record every lesson in a web page
          </button>
        </>
      )}
    </>
  );
}

export function LessonItems(): JSX.Element {
  const other = lastCourseText.value;
  return (
    <div class="lesson-items">
      {!IS_VIEWER && <TeacherItems />}
      {other && <Lessons text={other} />}
      <Lessons text={BUILT_IN} />
    </div>
  );
}
