import type { ComponentChildren, JSX } from "preact";
import { useId, useState } from "preact/hooks";

/** Its contents are made afresh each time that it opens. A button or link inside closes it. */
export function Menu({
  label,
  children,
}: {
  label: string;
  children: () => ComponentChildren;
}): JSX.Element {
  const id = useId();
  const [isOpen, setOpen] = useState(false);
  const closeOnChoice = (menu: HTMLElement | null): void => {
    if (menu)
      menu.onclick = ({ target }) => (target as Element).closest("button, a") && menu.hidePopover();
  };
  return (
    <>
      <button type="button" class="opens" popovertarget={id}>
        {label}
      </button>
      <div
        id={id}
        class="menu"
        popover="auto"
        ref={closeOnChoice}
        onBeforeToggle={(event) => setOpen(event.newState === "open")}
      >
        {isOpen && children()}
      </div>
    </>
  );
}
