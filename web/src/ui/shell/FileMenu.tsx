// Opening, saving and the drafts.
import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { chosenFiles } from "../../engine/files";
import { openFiles } from "../../engine/opening";
import { EXAMPLE, page } from "../../page";
import { Menu } from "../controls/Menu";
import { DraftItems } from "./DraftItems";
import { ShareItems } from "./ShareItems";

function openChosen({ currentTarget }: { currentTarget: HTMLInputElement }): void {
  if (currentTarget.files?.length) openFiles(page, chosenFiles(currentTarget.files));
  currentTarget.value = ""; // so that the same file can be chosen again
}

function Items({ pick }: { pick: () => void }): JSX.Element {
  return (
    <>
      <button type="button" onClick={pick}>
        {IS_VIEWER ? "Open a .pyc, log or saved view…" : "Open a .py, .pyc, log or saved view…"}
      </button>
      {!IS_VIEWER && (
        <button type="button" onClick={() => page.open(EXAMPLE)}>
          Start from the example
        </button>
      )}
      <ShareItems />
      {!IS_VIEWER && <DraftItems />}
    </>
  );
}

export function FileMenu(): JSX.Element {
  const picker = useRef<HTMLInputElement>(null);
  return (
    <>
      <Menu label="File">{() => <Items pick={() => picker.current?.click()} />}</Menu>
      <input type="file" multiple hidden ref={picker} onChange={openChosen} />
    </>
  );
}
