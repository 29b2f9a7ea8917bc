// The line that offers the lessons to someone who has only seen the opening example.
import { computed } from "@preact/signals";
import type { JSX } from "preact";
import { isEmbedded, page } from "../../page";
import { EXAMPLE } from "../../state/examples";
import { sourceOf } from "../../state/input";
import { preference } from "../../state/storage";
import { Message } from "../shell/Notices";
import { hasLesson } from "./LessonCard";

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

export function Welcome(): JSX.Element | null {
  if (hasLesson.value) return null;
  if (welcome.value.value !== "due" || !isExample.value || isEmbedded || IS_VIEWER) return null;
  return (
    <Message
      text="New to bytecode? The lessons start with a stack machine."
      action={{ label: "Start", run: begin }}
      onClose={() => welcome.set("seen")}
    />
  );
}
