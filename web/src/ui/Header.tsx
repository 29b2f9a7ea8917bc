import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { outcomes } from "../engine/columns";
import { openFile } from "../engine/files";
import { LESSONS, openLesson } from "../lessons/lessons";
import { shortened } from "../model/words";
import { copyBugReport, copyEmbedLink, copyLink } from "../share/clipboard";
import { downloadsFor, saveView } from "../share/downloads";
import { drafts, theme, typeSize } from "../state/storage";
import { adjust, EXAMPLE, isEmbedded, open, openDraft, view } from "../state/store";
import { Menu } from "./Menu";
import { Switch } from "./Switch";
import { VersionPicker } from "./VersionPicker";

function FileItems({ pick }: { pick: () => void }): JSX.Element {
  const kept = drafts();
  return (
    <>
      <button type="button" onClick={pick}>
        Open a .py, .pyc, log or saved view…
      </button>
      <button type="button" onClick={saveView}>
        Save this view as a file
      </button>
      <button type="button" onClick={copyEmbedLink}>
        Copy an address for slides
      </button>
      <button type="button" onClick={() => open(EXAMPLE)}>
        Start from the example
      </button>
      {outcomes.value.map((outcome) => (
        <div key={outcome.report.python}>
          <p>Download for Python {outcome.report.python}</p>
          {downloadsFor(outcome).map(([label, start]) => (
            <button type="button" key={label} onClick={start}>
              {label}
            </button>
          ))}
        </div>
      ))}
      {kept.length > 0 && <p>Drafts in this browser</p>}
      {kept.map((draft) => (
        <button type="button" key={draft.id} onClick={() => openDraft(draft)}>
          <code>
            {shortened((draft.view.log ?? draft.view.source).trim().split("\n", 1)[0] ?? "", 32) ||
              "(empty)"}
          </code>
          <small>
            {new Date(draft.time).toLocaleString([], { dateStyle: "short", timeStyle: "short" })}
          </small>
        </button>
      ))}
    </>
  );
}

function ViewItems(): JSX.Element {
  const { caches, tableBytes, stacked } = view.value;
  return (
    <>
      <Switch on={caches} onChange={(on) => adjust({ caches: on })}>
        Caches, EXTENDED_ARG and bytes
      </Switch>
      <Switch on={tableBytes} onChange={(on) => adjust({ tableBytes: on })}>
        Bytes of both tables
      </Switch>
      <Switch
        on={stacked}
        onChange={(on) => adjust({ stacked: on })}
        note="Each at full width, instead of in columns."
      >
        Versions one below another
      </Switch>
      <Switch
        on={typeSize.value.value === "large"}
        onChange={(on) => typeSize.set(on ? "large" : "normal")}
      >
        Large type
      </Switch>
      <label class="field">
        Colours
        <select
          value={theme.value.value}
          onChange={({ currentTarget }) => theme.set(currentTarget.value)}
        >
          <option value="auto">As the system</option>
          <option value="light">Light</option>
          <option value="dark">Dark</option>
        </select>
      </label>
      <p>
        opsplit {OPSPLIT_VERSION} · <a href="licenses.txt">licences</a> ·{" "}
        <a href="licenses-npm.txt">libraries</a>
      </p>
    </>
  );
}

const lessonItems = (): JSX.Element[] =>
  LESSONS.map((lesson, index) => (
    <button type="button" key={lesson.id} onClick={() => openLesson(lesson)}>
      {index + 1}. {lesson.title}
    </button>
  ));

export function Header(): JSX.Element {
  const picker = useRef<HTMLInputElement>(null);
  const opened = ({ currentTarget }: { currentTarget: HTMLInputElement }): void => {
    if (currentTarget.files?.[0]) openFile(currentTarget.files[0]);
    currentTarget.value = "";
  };
  return (
    <header class="top">
      <h1>
        op<span>split</span>
      </h1>
      <VersionPicker />
      {isEmbedded ? (
        <nav>
          <button
            type="button"
            onClick={() => window.open(location.pathname + location.hash, "_blank", "noopener")}
          >
            Open in full
          </button>
        </nav>
      ) : (
        <nav>
          <Menu label="Lessons">{lessonItems}</Menu>
          <Menu label="File">{() => <FileItems pick={() => picker.current?.click()} />}</Menu>
          <Menu label="View">{() => <ViewItems />}</Menu>
          <button type="button" class="copies" onClick={copyLink}>
            Copy link
          </button>
          <button type="button" class="copies" onClick={copyBugReport}>
            Copy bug report
          </button>
          <input type="file" hidden ref={picker} onChange={opened} />
        </nav>
      )}
    </header>
  );
}
