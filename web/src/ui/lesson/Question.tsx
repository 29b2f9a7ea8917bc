import type { JSX } from "preact";
import type { Choice } from "../../lessons/course";
import type { Html } from "../../lessons/markdown";
import { Markup } from "./Markup";

interface Props {
  html: Html;
  choices: Choice[];
  /** The index of the choice that was picked. */
  guess: number | undefined;
  onGuess: (guess: number) => void;
}

function Answer({ picked, choices }: { picked: Choice; choices: Choice[] }): JSX.Element {
  const right = choices.find(({ isRight }) => isRight);
  if (picked.isRight || !right) return <strong class="right">Right.</strong>;
  return (
    <strong class="wrong">
      No: <Markup html={right.html} isInline />.
    </strong>
  );
}

export function Question({ html, choices, guess, onGuess }: Props): JSX.Element {
  const picked = choices[guess ?? -1];
  return (
    <div class="question">
      <p class="controls">
        <strong>
          <Markup html={html} isInline />
        </strong>
        {choices.map((choice, nth) => (
          <button type="button" key={nth} aria-pressed={nth === guess} onClick={() => onGuess(nth)}>
            <Markup html={choice.html} isInline />
          </button>
        ))}
        <span aria-live="polite">{picked && <Answer picked={picked} choices={choices} />}</span>
      </p>
      {picked?.remark && <Markup html={picked.remark} />}
    </div>
  );
}
