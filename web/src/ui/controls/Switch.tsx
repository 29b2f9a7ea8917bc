import type { ComponentChildren, JSX } from "preact";

interface Props {
  on: boolean;
  onChange: (on: boolean) => void;
  note?: string;
  children: ComponentChildren;
}

export function Switch({ on, onChange, note, children }: Props): JSX.Element {
  return (
    <label class="switch">
      <input
        type="checkbox"
        checked={on}
        onChange={({ currentTarget }) => onChange(currentTarget.checked)}
      />
      <span>
        {children}
        {note && <small>{note}</small>}
      </span>
    </label>
  );
}
