// A saved page is the viewer (web/vite.viewer.mjs) with a view in one of its elements.
// The Python package fills the same element, in core/python/opsplit/_page.py.
import { messageOf } from "../state/notices";
import { toSaved, type View, viewOfPage } from "../state/view";

/** The viewer's file on the site. vite.config.mjs defines it. */
declare const VIEWER_FILE: string;

const VIEW_ELEMENT = /(<script type="application\/json" id="saved-view">)[^<]*/;

// Taken before anything is drawn, so that a saved page can save itself again.
const ownText = IS_VIEWER ? `<!doctype html>\n${document.documentElement.outerHTML}\n` : undefined;

/** What this viewer was saved with. */
export async function savedView(): Promise<View> {
  try {
    return viewOfPage(document);
  } catch (error) {
    throw new Error(`The view in this page could not be opened: ${messageOf(error)}.`);
  }
}

/** What stands beside the view: the address of the site that saved it, and lessons and recordings. */
function savedExtras(): { address?: string; handout?: unknown } {
  return JSON.parse(document.getElementById("saved-view")?.textContent || "{}");
}

export const savedHandout = (): unknown => savedExtras().handout;

/** Where other people can open a link. A page that Python wrote has no such place until it is hosted. */
export function siteAddress(): string | undefined {
  const hosted = location.protocol.startsWith("http")
    ? location.origin + location.pathname
    : undefined;
  return IS_VIEWER ? (savedExtras().address ?? hosted) : hosted;
}

async function fetchViewer(): Promise<string> {
  const response = await fetch(VIEWER_FILE).catch(() => Response.error());
  if (!response.ok) throw new Error("The viewer could not be downloaded.");
  return response.text();
}

/** The text of a saved page that opens this view. */
export async function pageWith(view: View, handout = savedHandout()): Promise<string> {
  const saved = { ...toSaved(view), address: siteAddress(), handout };
  // Without a "<", no text can end the element or open a comment in it.
  const data = JSON.stringify(saved).replaceAll("<", "\\u003c");
  const viewer = ownText ?? (await fetchViewer());
  return viewer.replace(VIEW_ELEMENT, (_, opening: string) => opening + data);
}

/** The notices that the viewer's code comes with. */
export function viewerLicences(): string {
  return document.querySelector<HTMLTemplateElement>("#licenses")?.content.textContent ?? "";
}
