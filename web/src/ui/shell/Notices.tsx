import type { JSX } from "preact";
import { page } from "../../page";
import type { Notice } from "../../state/notices";

export function Message({
  text,
  isError,
  action,
  actions = [],
  onClose,
}: Omit<Notice, "topic"> & { onClose?: () => void }): JSX.Element {
  return (
    <div class={isError ? "message error" : "message"} role={isError ? "alert" : "status"}>
      <span>{text}</span>
      {[action ?? [], actions].flat().map(({ label, run }) => (
        <button type="button" key={label} onClick={run}>
          {label}
        </button>
      ))}
      {onClose && (
        <button type="button" class="plain" aria-label="Dismiss" onClick={onClose}>
          ✕
        </button>
      )}
    </div>
  );
}

export function Notices(): JSX.Element {
  return (
    <div class="notices">
      {page.notices.all.value.map(({ topic, ...notice }) => (
        <Message key={topic} {...notice} onClose={() => page.notices.dismiss(topic)} />
      ))}
    </div>
  );
}
