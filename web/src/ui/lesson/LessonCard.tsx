// The lesson above the listings. All that reads or draws a course is downloaded when one is opened.
import { computed } from "@preact/signals";
import type { JSX } from "preact";
import { isEmbedded, page } from "../../page";
import { EXAMPLE } from "../../state/examples";
import { sourceOf } from "../../state/input";
import { preference } from "../../state/storage";
import { onDemand } from "../panels/on-demand";
import { Message } from "../shell/Notices";

const OpenLesson = onDemand(async () => (await import("./OpenLesson")).OpenLesson);

const hasLesson = computed(() => {
  const { course, lesson } = page.main.view.value;
  return Boolean(course || lesson);
});

const welcome = preference("welcome", "due");
const isExample = computed(() => page.main.source.value === sourceOf(EXAMPLE.input));

async function begin(): Promise<void> {
  try {
    const { openFirstLesson, BUILT_IN } = await import("../../lessons/taking");
    welcome.set("seen");
    openFirstLesson(BUILT_IN);
  } catch {
    page.sayNotOpened("The lessons could not be downloaded.");
  }
}

export function LessonCard(): JSX.Element | null {
  if (hasLesson.value) return <OpenLesson />;
  if (welcome.value.value !== "due" || !isExample.value || isEmbedded || IS_VIEWER) return null;
  return (
    <Message
      text="New to bytecode? The lessons start with a stack machine."
      action={{ label: "Start", run: begin }}
      onClose={() => welcome.set("seen")}
    />
  );
}
