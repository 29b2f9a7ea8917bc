// The frame: a side for the source and its runs, and a stage for the listings.
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { openFile } from "../engine/files";
import { start } from "../run/session";
import { inputKind, isEmbedded } from "../state/store";
import { Divider } from "./Divider";
import { Editor } from "./Editor";
import { Header } from "./Header";
import { LessonCard } from "./LessonCard";
import { LogOverview } from "./LogOverview";
import { Notices } from "./Notices";
import { RunDock } from "./RunDock";
import { stepByKey } from "./StepControls";
import { Versions } from "./Versions";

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
