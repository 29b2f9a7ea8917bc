import type { JSX } from "preact";
import { handoutOfPage } from "../../lessons/handout";
import { Menu } from "../controls/Menu";
import { onDemand } from "../panels/on-demand";

const Items = onDemand(async () => (await import("./LessonItems")).LessonItems);

/** A saved page has it only if it holds lessons. */
export function LessonMenu(): JSX.Element | null {
  if (IS_VIEWER && !Object.keys(handoutOfPage().lessons).length) return null;
  return <Menu label="Lessons">{() => <Items />}</Menu>;
}
