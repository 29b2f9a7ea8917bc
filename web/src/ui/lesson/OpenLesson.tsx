// The card of the open lesson. It shows the lesson's parts up to the first that awaits the student.
import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Course, Lesson, Part } from "../../lessons/course";
import type { Problem } from "../../lessons/fields";
import { shelve } from "../../lessons/shelf";
import {
  arriveAtLesson,
  closeLesson,
  courseOf,
  currentLesson,
  offeredLessons,
  openCourseText,
  openLesson,
} from "../../lessons/taking";
import { previewedText, writtenId } from "../../lessons/writing";
import { isEmbedded, page } from "../../page";
import { Message } from "../shell/Notices";
import { attemptAt, Goal, isGoalMet } from "./Goal";
import { Markup } from "./Markup";
import { Question } from "./Question";
import { Passages, VariantButtons } from "./Variants";
import "../../styles/lesson.css";

const MOST_PROBLEMS = 3;
const MARGIN = 6;

/** Those of a preview are listed by the writer. */
function Problems({ problems }: { problems: Problem[] }): JSX.Element | null {
  const isPreview = writtenId.value && previewedText.value === openCourseText.value;
  if (!problems.length || isPreview) return null;
  const listed = problems
    .slice(0, MOST_PROBLEMS)
    .map(({ line, message }) => `Line ${line}: ${message}`);
  const more = problems.length - listed.length;
  const edit = (): void => {
    writtenId.value = shelve(openCourseText.peek());
  };
  return (
    <Message
      isError
      text={`The course has a problem. ${listed.join(" ")}${more ? ` And ${more} more.` : ""}`}
      action={IS_VIEWER || isEmbedded ? undefined : { label: "Edit the course", run: edit }}
      onClose={currentLesson.value ? undefined : closeLesson}
    />
  );
}

interface BarProps {
  course: Course;
  lesson: Lesson;
  isFolded: boolean;
  onFold: () => void;
}

function Bar({ course, lesson, isFolded, onFold }: BarProps): JSX.Element {
  const text = openCourseText.value;
  const number = course.lessons.findIndex(({ id }) => id === lesson.id);
  const offered = offeredLessons(text).map(({ id }) => id);
  const [previous, next] = [number - 1, number + 1].map((index) => {
    const neighbour = course.lessons[index];
    return neighbour && offered.includes(neighbour.id) ? neighbour : undefined;
  });
  return (
    <div class="bar">
      <h2>
        Lesson {number + 1} of {course.lessons.length}: {lesson.title}
      </h2>
      {previous && (
        <button
          type="button"
          aria-label="Previous lesson"
          onClick={() => openLesson(text, previous)}
        >
          ‹
        </button>
      )}
      {next && (
        <button type="button" aria-label="Next lesson" onClick={() => openLesson(text, next)}>
          <span class="word">Next </span>›
        </button>
      )}
      <button
        type="button"
        class="plain"
        aria-label="The lesson's text"
        title={isFolded ? "Show the text" : "Fold the text away"}
        aria-expanded={!isFolded}
        onClick={onFold}
      >
        {isFolded ? "▾" : "▴"}
      </button>
      <button type="button" class="plain" aria-label="Close the lesson" onClick={closeLesson}>
        ✕
      </button>
    </div>
  );
}

/**
 * What a task revealed may lie below the card's edge, at once or when the dock takes more room.
 * So the text is scrolled as far as that task allows. Returns what stops the watching.
 */
function keepInSight(text: HTMLElement, part: number): () => void {
  const task = text.querySelector<HTMLElement>(`[data-part="${part}"]`);
  const observer = new ResizeObserver(() => {
    const answer = task?.querySelector<HTMLElement>("[aria-live]");
    if (answer) text.scrollTop = Math.max(text.scrollTop, answer.offsetTop - MARGIN);
  });
  observer.observe(text);
  return () => observer.disconnect();
}

function Card({ course, lesson }: { course: Course; lesson: Lesson }): JSX.Element {
  const [guesses, setGuesses] = useState<Record<number, number>>({});
  const [isFolded, setFolded] = useState(false);
  // A goal that was met keeps what it revealed, though the student goes on changing the code.
  const passed = useRef(new Set<number>());
  const body = useRef<HTMLDivElement>(null);
  const { parts, variants } = lesson;
  const attempt = parts.some(({ kind }) => kind === "goal") ? attemptAt(lesson) : undefined;

  const isPassed = (part: Part, index: number): boolean => {
    if (part.kind === "question") return index in guesses;
    if (part.kind === "prose") return true;
    if (attempt && isGoalMet(part.conditions, attempt)) passed.current.add(index);
    return passed.current.has(index);
  };
  const waiting = parts.findIndex((part, index) => !isPassed(part, index));
  const shown = waiting < 0 ? parts : parts.slice(0, waiting + 1);
  const firstTask = parts.findIndex(({ kind }) => kind !== "prose");
  const isVeiled = lesson.veil && waiting === firstTask && parts[waiting]?.kind === "question";

  const lastPassed = shown.findLastIndex(
    (part, index) => part.kind !== "prose" && index !== waiting,
  );
  useLayoutEffect(() => keepInSight(body.current as HTMLElement, lastPassed), [lastPassed]);

  const draw = (part: Part, index: number): JSX.Element | undefined => {
    if (part.kind === "prose") return <Markup html={part.html} />;
    if (part.kind === "goal")
      return attempt && <Goal conditions={part.conditions} attempt={attempt} />;
    const onGuess = (guess: number): void => setGuesses({ ...guesses, [index]: guess });
    return <Question {...part} guess={guesses[index]} onGuess={onGuess} />;
  };
  const isFirst = course.lessons[0]?.id === lesson.id;
  return (
    <section
      class={isVeiled && !isFolded ? "card lesson asking" : "card lesson"}
      aria-label="Lesson"
    >
      <Bar
        course={course}
        lesson={lesson}
        isFolded={isFolded}
        onFold={() => setFolded(!isFolded)}
      />
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <div class="lesson-text" ref={body} hidden={isFolded} tabIndex={0}>
        {isFirst && openCourseText.value && <h3>{course.title}</h3>}
        {isFirst && course.introduction && <Markup html={course.introduction} />}
        {shown.map((part, index) => (
          <div key={index} data-part={index}>
            {draw(part, index)}
          </div>
        ))}
        {variants.length > 1 && <Passages variants={variants} />}
      </div>
      {variants.length > 1 && <VariantButtons variants={variants} />}
    </section>
  );
}

export function OpenLesson(): JSX.Element {
  const text = openCourseText.value;
  const [course, lesson] = [courseOf(text), currentLesson.value];
  const id = page.main.id.value;
  useLayoutEffect(arriveAtLesson, [id]);
  // Only on a phone does the page scroll. An embed must not move the page around it.
  useEffect(() => {
    if (!isEmbedded && !writtenId.peek()) document.querySelector(".card.lesson")?.scrollIntoView();
  }, [id]);
  const isOutOfReach = IS_VIEWER && text && !lesson && course.lessons.length > 0;
  return (
    <>
      <Problems problems={course.problems} />
      {isOutOfReach && (
        <Message isError text="A saved page has no Python, so it cannot open another course." />
      )}
      {lesson && <Card key={id} course={course} lesson={lesson} />}
    </>
  );
}
