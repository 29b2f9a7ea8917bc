// Where a teacher writes a course. The page itself is the preview, and follows the typing.
import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Problem } from "../../lessons/fields";
import { NEW_COURSE } from "../../lessons/lesson-text";
import { isUnstored, keepCourse, keptCourse } from "../../lessons/shelf";
import { courseOf, currentLesson, openCourseText, openLesson } from "../../lessons/taking";
import { isLessonWanted, previewedText, writtenId } from "../../lessons/writing";
import { page } from "../../page";
import { toStored } from "../../state/view";
import { Message } from "../shell/Notices";
import { CourseEditor } from "./course-editor";
import { copyCourseLink, WriterMenu } from "./WriterMenu";
import "../../styles/lesson.css";

// A problem is not worth naming in the middle of a word.
const QUIET_TIME = 400;
const MOST_PROBLEMS = 20;
const NO_PROBLEMS: Problem[] = [];

/** If the lesson on the screen is a preview, it becomes that of the text as it is now. */
function updatePreview(after: string): void {
  const [shown, before] = [currentLesson.peek(), previewedText.peek()];
  if (!shown || !before || before === after || openCourseText.peek() !== before) return;
  const place = courseOf(before).lessons.findIndex(({ id }) => id === shown.id);
  const { lessons } = courseOf(after);
  const lesson = lessons.find(({ id }) => id === shown.id) ?? lessons[place];
  if (!lesson) return;
  previewedText.value = after;
  const [was, is] = [shown, lesson].map(({ view }) => JSON.stringify(toStored(view)));
  if (was === is) page.main.adjust({ course: after, lesson: lesson.id });
  else openLesson(after, lesson, false);
}

/** The text, once the typing has paused. It is never empty, which would be the built-in course. */
function useSettled(text: string): string {
  const [settled, setSettled] = useState(text || "\n");
  useEffect(() => {
    const timer = setTimeout(() => {
      updatePreview(text || "\n");
      setSettled(text || "\n");
    }, QUIET_TIME);
    return () => clearTimeout(timer);
  }, [text]);
  return settled;
}

function Problems({
  problems,
  onPick,
}: {
  problems: Problem[];
  onPick: (line: number) => void;
}): JSX.Element {
  return (
    <div class="problems" role="alert">
      {problems.slice(0, MOST_PROBLEMS).map(({ line, message }, nth) => (
        <p key={nth}>
          <button type="button" class="link" onClick={() => onPick(line)}>
            Line {line}
          </button>
          : {message}
        </p>
      ))}
    </div>
  );
}

export function Writer({ id }: { id: string }): JSX.Element {
  const host = useRef<HTMLDivElement>(null);
  const editor = useRef<CourseEditor>(null);
  // If another tab deletes the course, this one keeps its text, and stores it again at the next key.
  const text = keptCourse(id)?.text ?? editor.current?.text ?? "";
  const settled = useSettled(text);
  const problems = settled === NEW_COURSE ? NO_PROBLEMS : courseOf(settled).problems;
  const hasLesson = /^ {0,3}## /m.test(text) || courseOf(settled).lessons.length > 0;

  useLayoutEffect(() => {
    const made = new CourseEditor(host.current as Element, text, (now) => keepCourse(id, now));
    editor.current = made;
    previewedText.value = text;
    return () => made.destroy();
  }, []);
  useLayoutEffect(() => editor.current?.follow(keptCourse(id)?.text ?? text), [text]);
  useEffect(() => editor.current?.mark(problems), [problems]);
  useEffect(() => {
    if (isLessonWanted.value) editor.current?.addView();
    isLessonWanted.value = false;
  }, [isLessonWanted.value]);

  const preview = (): void => {
    const lesson = editor.current?.lessonAtCursor();
    if (!lesson) return;
    previewedText.value = text;
    openLesson(text, lesson);
  };
  const close = (): void => {
    writtenId.value = "";
  };
  return (
    <section class="card pane writer" aria-label="Course">
      <div class="bar">
        <h2>Your course</h2>
        <WriterMenu id={id} text={text} />
        <button type="button" class="plain" aria-label="Close the course's text" onClick={close}>
          ✕
        </button>
      </div>
      <div class="controls">
        <button type="button" onClick={() => editor.current?.addView()}>
          Add this view as a lesson
        </button>
        <button type="button" disabled={!hasLesson} onClick={() => editor.current?.addQuestion()}>
          Add a question
        </button>
        <button type="button" disabled={!hasLesson} onClick={() => editor.current?.addGoal()}>
          Add a goal
        </button>
      </div>
      <div class="text" ref={host} />
      {!hasLesson && (
        <p class="foot">
          Set the page up as a student should find it, then add it as a lesson. Write in Markdown
          around what is added. This browser keeps the course as you type.
        </p>
      )}
      {isUnstored.value && (
        <Message
          isError
          text="The browser would not keep this course. Save it as Markdown, under More, before you leave."
        />
      )}
      {problems.length > 0 && (
        <Problems problems={problems} onPick={(line) => editor.current?.goToLine(line)} />
      )}
      <div class="controls">
        <button
          type="button"
          class="primary"
          disabled={!hasLesson}
          onClick={preview}
          title="The lesson at the cursor, as a student gets it"
        >
          Preview
        </button>
        <button type="button" disabled={!hasLesson} onClick={() => copyCourseLink(text)}>
          Copy the course's link
        </button>
      </div>
    </section>
  );
}
