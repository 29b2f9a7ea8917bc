import type { JSX } from "preact";
import { isEmbedded, page } from "../../page";
import { copyBugReport, copyLink } from "../../share/clipboard";
import { isRecord } from "../../state/input";
import { theme, typeSize } from "../../state/storage";
import { Menu } from "../controls/Menu";
import { Switch } from "../controls/Switch";
import { LessonMenu } from "../lesson/LessonMenu";
import { CompareButton } from "./Comparing";
import { FileMenu } from "./FileMenu";
import { Options } from "./Options";
import { Licences } from "./ShareItems";
import { VersionPicker } from "./VersionPicker";

function ViewItems(): JSX.Element {
  const { caches, tableBytes, stacked } = page.main.view.value;
  return (
    <>
      <Switch on={caches} onChange={(on) => page.main.adjust({ caches: on })}>
        Caches, EXTENDED_ARG and bytes
      </Switch>
      <Switch on={tableBytes} onChange={(on) => page.main.adjust({ tableBytes: on })}>
        Bytes of both tables
      </Switch>
      <Switch
        on={stacked}
        onChange={(on) => page.main.adjust({ stacked: on })}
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
        opsplit {OPSPLIT_VERSION} · <Licences />
      </p>
    </>
  );
}

export function Header(): JSX.Element {
  return (
    <header class="top">
      <h1>
        op<span>split</span>
      </h1>
      <VersionPicker />
      {!isEmbedded && !isRecord(page.main.kind.value) && <Options />}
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
          <LessonMenu />
          {isRecord(page.main.kind.value) && <CompareButton />}
          <FileMenu />
          <Menu label="View">{() => <ViewItems />}</Menu>
          <button type="button" class="copies" onClick={copyLink}>
            Copy link
          </button>
          <button type="button" class="copies" onClick={copyBugReport}>
            Copy bug report
          </button>
        </nav>
      )}
    </header>
  );
}
