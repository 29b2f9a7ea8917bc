import { computed } from "@preact/signals";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { assemblyFor, LESSONS, type Lesson, openLesson } from "../../lessons/lessons";
import { preference } from "../../state/storage";
import { EXAMPLE, isEmbedded, step, view } from "../../state/store";
import { Prose } from "../controls/Prose";
import { Message } from "../shell/Notices";

function Replay({ lesson }: { lesson: Lesson }): JSX.Element {
  const shown = view.value.assembly[0]?.text;
  return (
    <div class="sides replay">
      {(["broken", "fixed"] as const).map((state) => (
        <div key={state}>
          <button
            type="button"
            aria-pressed={shown === assemblyFor(lesson, state)[0]?.text}
            onClick={() => step({ assembly: assemblyFor(lesson, state) })}
          >
            Load the {state} code
          </button>
          <pre>{lesson.replay?.[state]}</pre>
        </div>
      ))}
    </div>
  );
}

function Card({ lesson }: { lesson: Lesson }): JSX.Element {
  const [guess, setGuess] = useState<string>();
  const { title, setting, question, claim } = lesson;
  const number = LESSONS.indexOf(lesson);
  const next = LESSONS[number + 1];
  const isAsking = question && guess === undefined;
  return (
    <section class={isAsking ? "card lesson asking" : "card lesson"} aria-label="Lesson">
      <div class="bar">
        <h2>
          Lesson {number + 1} of {LESSONS.length}: {title}
        </h2>
        {next && (
          <button type="button" onClick={() => openLesson(next)}>
            Next lesson
          </button>
        )}
        <button
          type="button"
          class="plain"
          aria-label="Close the lesson"
          onClick={() => step({ lesson: "" })}
        >
          ✕
        </button>
      </div>
      <div class="panel">
        <p>
          <Prose text={setting} />
        </p>
        {question && (
          <p class="controls">
            <strong>
              Predict: <Prose text={question.ask} />
            </strong>
            {question.choices.map((choice) => (
              <button
                type="button"
                key={choice}
                aria-pressed={choice === guess}
                onClick={() => setGuess(choice)}
              >
                {choice}
              </button>
            ))}
          </p>
        )}
        <p aria-live="polite">
          {question && guess && (
            <strong>{guess === question.answer ? "Right. " : `No: ${question.answer}. `}</strong>
          )}
          {!isAsking && <Prose text={claim} />}
        </p>
        {lesson.replay && <Replay lesson={lesson} />}
      </div>
    </section>
  );
}

const current = computed(() => LESSONS.find(({ id }) => id === view.value.lesson));

const welcome = preference("welcome", "due");
const isExample = computed(() => view.value.source === EXAMPLE.source);

function Welcome(): JSX.Element {
  const begin = (): void => {
    welcome.set("seen");
    openLesson(LESSONS[0] as Lesson);
  };
  return (
    <Message
      text="New to bytecode? The lessons start with a stack machine."
      action={{ label: "Start", run: begin }}
      onClose={() => welcome.set("seen")}
    />
  );
}

export function LessonCard(): JSX.Element | null {
  if (current.value) return <Card key={current.value.id} lesson={current.value} />;
  return welcome.value.value === "due" && isExample.value && !isEmbedded && !IS_VIEWER ? (
    <Welcome />
  ) : null;
}
