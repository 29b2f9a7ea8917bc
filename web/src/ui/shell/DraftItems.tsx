// The File menu's list of drafts.
import type { JSX } from "preact";
import { shortened } from "../../model/words";
import { page } from "../../page";
import type { Draft } from "../../state/drafts";

const LONGEST_TITLE = 36;

/** Its file, or what it defines, or its first line. Many programs start with the same import. */
function titleOf({ file, preview }: Draft): string {
  const defined = [...preview.matchAll(/^(?:async def|def|class) +([\p{L}\p{N}_]+)/gmu)];
  const names = defined.map(([, name]) => name).join(", ");
  const [firstLine] = preview.trim().split("\n", 1);
  return shortened(file || names || firstLine || "(empty)", LONGEST_TITLE);
}

function detailsOf({ kind, size, time }: Draft): string {
  const when = new Date(time).toLocaleString([], { dateStyle: "short", timeStyle: "medium" });
  const isText = kind === "source" || kind === "log";
  return isText ? `${kind}, ${size.toLocaleString("en")} characters, ${when}` : `${kind}, ${when}`;
}

function DraftItem({ draft }: { draft: Draft }): JSX.Element {
  const title = titleOf(draft);
  return (
    <div class="draft">
      <button
        type="button"
        title={draft.preview.split("\n", 20).join("\n")}
        aria-current={draft.id === page.keeper.holder.value}
        onClick={() => page.openDraft(draft.id)}
      >
        <code>{title}</code>
        <small>{detailsOf(draft)}</small>
      </button>
      <button
        type="button"
        data-stays
        aria-label={`Delete the draft ${title}`}
        // The second click of a double click would fall on the next draft.
        onClick={({ detail }) => detail < 2 && page.deleteDraft(draft.id)}
      >
        ✕
      </button>
    </div>
  );
}

export function DraftItems(): JSX.Element {
  const kept = page.drafts.list();
  return (
    <>
      {kept.length > 0 && <p>Drafts in this browser</p>}
      {kept.map((draft) => (
        <DraftItem key={draft.id} draft={draft} />
      ))}
    </>
  );
}
