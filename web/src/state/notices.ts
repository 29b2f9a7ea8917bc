// Messages about something that happened. Each says how long it stays true, and then goes.
import { signal } from "@preact/signals";

/** From the shortest to the longest. When one ends, so do the shorter ones. */
const LIFETIMES = ["result", "text", "document", "visit"] as const;
export type Lifetime = (typeof LIFETIMES)[number];

interface Action {
  label: string;
  run: () => void;
}

export interface Notice {
  /** A newer notice takes the place of one with the same topic. */
  topic: string;
  text: string;
  isError?: boolean;
  action?: Action;
  /** Offered after `action`. */
  actions?: Action[];
  /** It goes when this changes. By default that is anything that decides the result. */
  lasts?: Lifetime;
}

export const messageOf = (error: unknown): string =>
  error instanceof Error ? error.message : String(error);

export class Notices {
  readonly all = signal<Notice[]>([]);

  #remove(goes: (notice: Notice) => boolean): void {
    const all = this.all.peek();
    if (all.some(goes)) this.all.value = all.filter((one) => !goes(one));
  }

  readonly has = (topic: string): boolean => this.all.peek().some((one) => one.topic === topic);

  readonly dismiss = (topic: string): void => this.#remove((notice) => notice.topic === topic);

  readonly notify = (notice: Notice): void => {
    this.all.value = [...this.all.peek().filter(({ topic }) => topic !== notice.topic), notice];
  };

  readonly notifyError = (topic: string, error: unknown): void =>
    this.notify({ topic, text: messageOf(error), isError: true });

  expire(changed: Lifetime): void {
    this.#remove(({ lasts = "result" }) => LIFETIMES.indexOf(lasts) <= LIFETIMES.indexOf(changed));
  }
}
