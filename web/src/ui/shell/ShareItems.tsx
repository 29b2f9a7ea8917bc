// The File menu's ways to save, and the View menu's links to the licences.
import type { JSX } from "preact";
import { page } from "../../page";
import { copyEmbedLink } from "../../share/clipboard";
import {
  DOWNLOADS,
  saveView,
  saveViewerLicences,
  saveWebPage,
  startDownload,
} from "../../share/downloads";
import type { Column } from "../../state/document";

function Downloads({ column }: { column: Column }): JSX.Element | null {
  const outcome = column.outcome.value;
  if (!outcome || column.isOutOfDate.value) return null;
  return (
    <div>
      <p>
        Download {column.doc.role === "second" && "the second program "}for Python{" "}
        {outcome.report.python}
      </p>
      {DOWNLOADS.filter((download) => download.isOfferedFor(outcome)).map((download) => (
        <button type="button" key={download.label} onClick={() => startDownload(column, download)}>
          {download.label}
        </button>
      ))}
    </div>
  );
}

export function ShareItems(): JSX.Element {
  return (
    <>
      <button type="button" onClick={saveWebPage}>
        Save as web page
      </button>
      <button type="button" onClick={saveView}>
        Save this view as a file
      </button>
      <button type="button" onClick={copyEmbedLink}>
        Copy an address for slides
      </button>
      {page.documents.value
        .flatMap(({ columns }) => columns.value)
        .map((column) => (
          <Downloads key={column.id} column={column} />
        ))}
    </>
  );
}

/** A saved page has no files beside it, so it holds its licences itself. */
export function Licences(): JSX.Element {
  if (IS_VIEWER)
    return (
      <button type="button" class="link" onClick={saveViewerLicences}>
        licences
      </button>
    );
  return (
    <>
      <a href="licenses.txt">licences</a> · <a href="licenses-npm.txt">libraries</a>
    </>
  );
}
