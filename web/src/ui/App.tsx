import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { openFile } from "../engine/files";
import { start } from "../run/session";
import { isEmbedded } from "../state/store";
import { Editor } from "./Editor";
import { Header } from "./Header";
import { Inspector } from "./Inspector";
import { LessonCard } from "./LessonCard";
import { Notices } from "./Notices";
import { Options } from "./Options";
import { RunDock } from "./RunDock";
import { Versions } from "./Versions";

// Caught on the way down, before the editor would paste a dropped file's text.
function acceptDrops(): void {
  const hasFile = (event: DragEvent): boolean =>
    Boolean(event.dataTransfer?.types.includes("Files"));
  addEventListener("dragover", (event) => hasFile(event) && event.preventDefault());
  const drop = (event: DragEvent): void => {
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    event.stopPropagation();
    openFile(file);
  };
  addEventListener("drop", drop, { capture: true });
}

// Caught on the way down, before a listing or an editor would take the Enter.
function acceptRunKey(): void {
  const runOnKey = (event: KeyboardEvent): void => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    event.stopPropagation();
    start(false);
  };
  addEventListener("keydown", runOnKey, { capture: true });
}

export function App(): JSX.Element {
  useEffect(acceptRunKey, []);
  useEffect(acceptDrops, []);
  return (
    <div class={isEmbedded ? "app embedded" : "app"}>
      <Header />
      <main>
        <div class="side">
          <Editor />
          <Options />
          <Inspector />
        </div>
        <div class="stage">
          <Notices />
          <div class="results">
            <LessonCard />
            <Versions />
          </div>
          <RunDock />
        </div>
      </main>
    </div>
  );
}
