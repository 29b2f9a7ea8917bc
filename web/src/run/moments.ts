// A recording as the moments that the stepper shows. Most are just before one instruction runs.
import type { Recording, Site } from "./recording";
import type { Step } from "./transcript";

export interface Moment {
  step: Step;
  site: Site;
  offset: number;
  /** The number of its frame. Each call has its own. */
  frame: number;
  /** The moment before this step in the same frame, whose instruction has just run. */
  before?: Moment;
  /** Whether it is the first of its frame. */
  starts?: boolean;
  /** Set if the instruction has run, and has ended the frame. */
  ending?: { how: "returned" } | { how: "raised"; exception: string };
}

export function momentsOf({ sites, transcript }: Recording): Moment[] {
  const moments: Moment[] = [];
  const lastIn = new Map<number, Moment>();
  for (const step of transcript.steps) {
    const site = sites[step.site];
    const [frame = -1, caller] = step.frames;
    const before = lastIn.get(frame);
    if (site?.when === "escape" && before) {
      const ending = { how: "raised", exception: step.values[0] ?? "" } as const;
      const { printed, frames } = step;
      moments.push({ ...before, step: { ...before.step, printed, frames }, starts: false, ending });
    }
    if (site?.when !== "before") continue;
    for (const [nth, offset] of site.offsets.entries()) {
      const isFirst = nth === 0;
      const moment = { step, site, offset, frame, before: isFirst ? before : undefined };
      moments.push({ ...moment, starts: isFirst && !before });
      lastIn.set(frame, moments.at(-1) as Moment);
    }
    // A recorded caller shows the value arriving on its own stack.
    if (site.leaves === "returns" && caller === undefined)
      moments.push({ ...(moments.at(-1) as Moment), starts: false, ending: { how: "returned" } });
  }
  return moments;
}

/** The id of the code that each frame runs. */
export const codeOfFrames = (moments: Moment[]): Map<number, number> =>
  new Map(moments.map(({ frame, site }) => [frame, site.code]));
