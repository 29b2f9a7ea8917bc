import type { View } from "../state/view";

/** Backticks in its prose mark code. A browser test checks each claim. */
export interface Lesson {
  /** Links hold it, so it never changes. */
  id: string;
  title: string;
  setting: string;
  /** The listings stay veiled until it is answered. */
  question?: { ask: string; choices: string[]; answer: string };
  claim: string;
  view: Partial<View>;
  /** `text` puts either passage into the whole assembly text. */
  replay?: { broken: string; fixed: string; text: (passage: string) => string };
}
