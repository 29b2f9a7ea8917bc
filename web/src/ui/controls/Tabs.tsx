import type { JSX } from "preact";

interface Props<Id extends string> {
  label: string;
  choices: readonly { id: Id; title: string; badge?: number }[];
  chosen: string;
  onChoose: (id: Id) => void;
  /** Underlined tabs for a pane's heading, or the joined buttons of a switch. */
  look?: "tabs" | "segments";
}

/** Buttons of which one is pressed. */
export function Tabs<Id extends string>(props: Props<Id>): JSX.Element {
  const { label, choices, chosen, onChoose, look = "tabs" } = props;
  return (
    <fieldset class={look} aria-label={label}>
      {choices.map(({ id, title, badge }) => (
        <button type="button" key={id} aria-pressed={id === chosen} onClick={() => onChoose(id)}>
          {title}
          {Boolean(badge) && (
            <span class="badge" aria-hidden="true">
              {badge}
            </span>
          )}
        </button>
      ))}
    </fieldset>
  );
}
