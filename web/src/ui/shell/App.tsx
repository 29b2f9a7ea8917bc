// The frame: a side for the source and its runs, and a stage for the listings.
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { droppedFiles } from "../../engine/files";
import { compareWithFiles, openFiles } from "../../engine/opening";
import { isEmbedded, page } from "../../page";
import { session } from "../../run/session";
import { isRecord } from "../../state/input";
import { Divider } from "../controls/Divider";
import { Editor } from "../editor/Editor";
import { CourseWriter } from "../lesson/CourseWriter";
import { LessonCard } from "../lesson/LessonCard";
import { Welcome } from "../lesson/Welcome";
import { Versions } from "../listing/Versions";
import { isRun, RunLayout } from "../log/on-demand";
import { RunDock } from "../run/RunDock";
import { stepByKey } from "../run/StepControls";
import { DocumentContext } from "./document-context";
import { Header } from "./Header";
import { Notices } from "./Notices";

const hasFile = (event: DragEvent): boolean => Boolean(event.dataTransfer?.types.includes("Files"));

function openDropped(event: DragEvent): void {
  if (!event.dataTransfer?.files.length) return;
  event.preventDefault();
  event.stopPropagation();
  const isOnSecond = event.target instanceof Element && event.target.closest(".editor.second");
  const files = droppedFiles(event.dataTransfer);
  if (isOnSecond) compareWithFiles(page, files);
  else openFiles(page, files);
}

function runByKey(event: KeyboardEvent): void {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  event.stopPropagation();
  session.start(false);
}

// Drops and Ctrl+Enter are caught on the way down, before an editor or a listing would take them.
function listen(): void {
  addEventListener("dragover", (event) => hasFile(event) && event.preventDefault());
  addEventListener("drop", openDropped, { capture: true });
  addEventListener("keydown", runByKey, { capture: true });
  addEventListener("keydown", stepByKey);
}

function ProgramLayout(): JSX.Element {
  const second = page.second.value;
  return (
    <>
      <div class={isRecord(page.main.kind.value) ? "side of-record" : "side"}>
        <LessonCard />
        <Editor />
        {second && (
          <DocumentContext.Provider value={second}>
            <Editor />
          </DocumentContext.Provider>
        )}
        <Divider name="source" axis="y" label="Height of the source" />
        <RunDock />
      </div>
      <Divider name="side" axis="x" label="Width of the source" />
      <div class="stage">
        <Notices />
        <Welcome />
        <Versions />
      </div>
    </>
  );
}

export function App(): JSX.Element {
  useEffect(listen, []);
  return (
    <div class={isEmbedded ? "app embedded" : "app"}>
      <Header />
      <main>
        {isRun(page.main).value ? <RunLayout /> : <ProgramLayout />}
        <CourseWriter />
      </main>
    </div>
  );
}
