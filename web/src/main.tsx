import { render } from "preact";
import { about, wholeCore } from "./engine/core";
import { servedView } from "./engine/files";
import { startOffline } from "./engine/offline";
import { startCompilers } from "./engine/workers";
import { page } from "./page";
import { savedView } from "./share/saved-page";
import { App } from "./ui/shell/App";
import "./styles/base.css";
import "./styles/layout.css";
import "./styles/listing.css";
import "./styles/panels.css";
import "./styles/documents.css";

// Lets the first panes be painted before the downloads that they did not need.
const QUIET_TIME = 300;

async function start(): Promise<void> {
  about().catch(() => {}); // the column that needs the core reports a failure
  await page.start(IS_VIEWER ? savedView : servedView);
  render(<App />, document.body);
  if (IS_VIEWER) return;
  await page.main.settled();
  setTimeout(() => {
    wholeCore().catch(() => {}); // whatever needs it tries again, and reports a failure
    startOffline(page.notices);
    for (const doc of page.documents.peek()) startCompilers(doc);
  }, QUIET_TIME);
}

// The newest things that the page needs stand for all the rest.
const isNewEnough =
  "CompressionStream" in window &&
  "findLast" in [] &&
  CSS.supports("selector(:has(a))") &&
  CSS.supports("height: 1lh");
const tooOld = document.getElementById("too-old");
if (isNewEnough) {
  tooOld?.remove();
  start();
} else tooOld?.setAttribute("role", "alert");
