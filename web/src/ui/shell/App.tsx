// The frame: a side for the source and its runs, and a stage for the listings.
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { openFile } from "../../engine/files";
import { start } from "../../run/session";
import { inputKind, isEmbedded } from "../../state/store";
import { Divider } from "../controls/Divider";
import { Editor } from "../editor/Editor";
import { LessonCard } from "../lesson/LessonCard";
import { Versions } from "../listing/Versions";
import { LogOverview } from "../log/LogOverview";
import { RunDock } from "../run/RunDock";
import { stepByKey } from "../run/StepControls";
import { Header } from "./Header";
import { Notices } from "./Notices";

const hasFile = (event: DragEvent): boolean => Boolean(event.dataTransfer?.types.includes("Files"));

function openDropped(event: DragEvent): void {
  const file = event.dataTransfer?.files[0];
  if (!file) return;
  event.preventDefault();
  event.stopPropagation();
  openFile(file);
}

function runByKey(event: KeyboardEvent): void {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  event.stopPropagation();
  start(false);
}

// Drops and Ctrl+Enter are caught on the way down, before an editor or a listing would take them.
function listen(): void {
  addEventListener("dragover", (event) => hasFile(event) && event.preventDefault());
  addEventListener("drop", openDropped, { capture: true });
  addEventListener("keydown", runByKey, { capture: true });
  addEventListener("keydown", stepByKey);
}

export function App(): JSX.Element {
  const isRecord = inputKind.value === "log" || inputKind.value === "capture";
  useEffect(listen, []);
  return (
    <div class={isEmbedded ? "app embedded" : "app"}>
      <Header />
      <main>
        <div class={isRecord ? "side of-record" : "side"}>
          {isRecord && <LogOverview />}
          <Editor />
          <Divider name="source" axis="y" label="Height of the source" />
          <RunDock />
        </div>
        <Divider name="side" axis="x" label="Width of the source" />
        <div class="stage">
          <Notices />
          <LessonCard />
          <Versions />
        </div>
      </main>
    </div>
  );
}
