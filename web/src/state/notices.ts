// Messages about something that happened. Each says how long it stays true, and then goes.
import { signal } from "@preact/signals";

/** From the shortest to the longest. When one ends, so do the shorter ones. */
const LIFETIMES = ["result", "text", "document", "visit"] as const;
export type Lifetime = (typeof LIFETIMES)[number];

export interface Notice {
  /** A newer notice takes the place of one with the same topic. */
  topic: string;
  text: string;
  isError?: boolean;
  action?: { label: string; run: () => void };
  /** It goes when this changes. By default that is anything that decides the result. */
  lasts?: Lifetime;
}

export const notices = signal<Notice[]>([]);

function remove(goes: (notice: Notice) => boolean): void {
  if (notices.peek().some(goes)) notices.value = notices.peek().filter((one) => !goes(one));
}

export const dismiss = (topic: string): void => remove((notice) => notice.topic === topic);

export function expireNotices(changed: Lifetime): void {
  remove(({ lasts = "result" }) => LIFETIMES.indexOf(lasts) <= LIFETIMES.indexOf(changed));
}

export function notify(notice: Notice): void {
  notices.value = [...notices.peek().filter(({ topic }) => topic !== notice.topic), notice];
}

export const messageOf = (error: unknown): string =>
  error instanceof Error ? error.message : String(error);

export function notifyError(topic: string, error: unknown): void {
  notify({ topic, text: messageOf(error), isError: true });
}

export const noticeBoard = { notify, notifyError, dismiss, expire: expireNotices };
export type Notices = typeof noticeBoard;
