// Ways to hand a course out, and the other courses that this browser keeps.
import type { JSX } from "preact";
import { NEW_COURSE } from "../../lessons/lesson-text";
import { saveCourseAsPage } from "../../lessons/make-handout";
import { forgetCourse, keepCourse, keptCourses, shelve } from "../../lessons/shelf";
import { courseOf } from "../../lessons/taking";
import { writtenId } from "../../lessons/writing";
import { page } from "../../page";
import { copyLinkTo } from "../../share/clipboard";
import { save } from "../../share/downloads";
import { embedQuery } from "../../state/storage";
import { BLANK } from "../../state/view";
import { Menu } from "../controls/Menu";

interface Props {
  id: string;
  text: string;
}

const titleOf = (text: string): string => /^#[ \t]+(.+)/m.exec(text)?.[1] ?? "Untitled";

/** The link holds the course alone, so it opens on the first lesson. */
export const copyCourseLink = (text: string, search = ""): Promise<void> =>
  copyLinkTo({ ...BLANK, course: text }, search);

function discard({ id, text }: Props): void {
  const restore = (): void => {
    page.notices.dismiss(`course ${id}`);
    keepCourse(id, text);
    writtenId.value = id;
  };
  writtenId.value = "";
  forgetCourse(id);
  page.notices.notify({
    topic: `course ${id}`,
    lasts: "visit",
    text: `The course “${titleOf(text)}” was deleted.`,
    action: { label: "Bring it back", run: restore },
  });
}

function Items({ id, text }: Props): JSX.Element {
  const others = keptCourses().filter((one) => one.id !== id);
  const hasLesson = courseOf(text || "\n").lessons.length > 0;
  const switchTo = (other: string): void => {
    writtenId.value = other;
  };
  return (
    <>
      <button
        type="button"
        onClick={() => save({ ...BLANK, file: `${titleOf(text)}.md` }, ".md", text)}
      >
        Save as Markdown
      </button>
      <button type="button" disabled={!hasLesson} onClick={() => saveCourseAsPage(text)}>
        Record every lesson in a web page
      </button>
      <button
        type="button"
        disabled={!hasLesson}
        onClick={() => copyCourseLink(text, embedQuery())}
      >
        Copy the course's address for slides
      </button>
      <button type="button" onClick={() => switchTo(shelve(NEW_COURSE))}>
        Begin another course
      </button>
      <button type="button" onClick={() => discard({ id, text })}>
        Delete this course
      </button>
      {others.length > 0 && <p>Also kept in this browser</p>}
      {others.map((one) => (
        <button type="button" key={one.id} onClick={() => switchTo(one.id)}>
          {titleOf(one.text)} <span class="quiet">{new Date(one.time).toLocaleString()}</span>
        </button>
      ))}
    </>
  );
}

export function WriterMenu(props: Props): JSX.Element {
  return <Menu label="More">{() => <Items {...props} />}</Menu>;
}
