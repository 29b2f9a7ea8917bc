// The File menu's list of drafts.
import type { JSX } from "preact";
import { shortened } from "../../model/words";
import { type Draft, drafts } from "../../state/drafts";
import { discardDraft, documentId, openDraft } from "../../state/store";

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
        aria-current={draft.id === documentId.value}
        onClick={() => openDraft(draft.id)}
      >
        <code>{title}</code>
        <small>{detailsOf(draft)}</small>
      </button>
      <button
        type="button"
        data-stays
        aria-label={`Delete the draft ${title}`}
        onClick={() => discardDraft(draft.id)}
      >
        ✕
      </button>
    </div>
  );
}

export function DraftItems(): JSX.Element {
  const kept = drafts();
  return (
    <>
      {kept.length > 0 && <p>Drafts in this browser</p>}
      {kept.map((draft) => (
        <DraftItem key={draft.id} draft={draft} />
      ))}
    </>
  );
}
