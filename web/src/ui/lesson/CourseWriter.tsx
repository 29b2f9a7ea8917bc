import type { JSX } from "preact";
import { writtenId } from "../../lessons/writing";
import { isEmbedded } from "../../page";
import { onDemand } from "../panels/on-demand";

const Writer = IS_VIEWER ? undefined : onDemand(async () => (await import("./Writer")).Writer);

/** Beside the stage, while a course is being written. */
export function CourseWriter(): JSX.Element | null {
  const id = writtenId.value;
  return Writer && id && !isEmbedded ? <Writer key={id} id={id} /> : null;
}
