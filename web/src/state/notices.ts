import { signal } from "@preact/signals";

export interface Notice {
  /** A newer notice takes the place of one with the same topic. */
  topic: string;
  text: string;
  isError?: boolean;
  action?: { label: string; run: () => void };
}

export const notices = signal<Notice[]>([]);

export function dismiss(topic: string): void {
  if (notices.peek().some((notice) => notice.topic === topic))
    notices.value = notices.peek().filter((notice) => notice.topic !== topic);
}

export function notify(notice: Notice): void {
  notices.value = [...notices.peek().filter(({ topic }) => topic !== notice.topic), notice];
}

export const messageOf = (error: unknown): string =>
  error instanceof Error ? error.message : String(error);

export function notifyError(topic: string, error: unknown): void {
  notify({ topic, text: messageOf(error), isError: true });
}
