// Copies a link or a bug report, and says what happened.
import { page } from "../page";
import { linkFor } from "../state/link";
import { messageOf } from "../state/notices";
import { embedQuery } from "../state/storage";
import type { View } from "../state/view";
import { bugReport } from "./bug-report";
import { saveWebPage } from "./downloads";
import { siteAddress } from "./saved-page";
import { LONGEST_RENDERED, linkToShare, settledTogether } from "./with-code";

interface Copied {
  text: string;
  /** The link that the text is, or ends with. */
  link?: string;
}

const { notify, dismiss } = page.notices;

const SAVE = { label: "Save as web page", run: saveWebPage };
const CONFIRMATION_TIME = 3000;

/** Safari allows a write only during the click itself, so the text is given as a promise. */
async function writeToClipboard(text: Promise<string>): Promise<void> {
  if (!navigator.clipboard) throw new Error("The browser lets only https pages copy.");
  // Firefox has no ClipboardItem before version 127, and allows a late write.
  if (typeof ClipboardItem === "undefined") return navigator.clipboard.writeText(await text);
  const blob = text.then((whole) => new Blob([whole], { type: "text/plain" }));
  await Promise.all([blob, navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })])]);
}

function warningAbout(link: string): string | undefined {
  if (link.startsWith("#"))
    return "This page is on no site, so that is only the end of a link: put it after the address of an opsplit page.";
  if (link.startsWith("file:"))
    return "It leads to this file, so it opens only on this computer. Send the file itself to share it.";
  if (link.length > LONGEST_RENDERED)
    return `The link has ${link.length.toLocaleString("en")} characters, and issue trackers stop rendering links past 4,000. A saved page opens the same view.`;
  return undefined;
}

async function copy(what: string, making: Promise<Copied>, actions = [SAVE]): Promise<void> {
  dismiss("copy");
  dismiss("link");
  try {
    await writeToClipboard(making.then(({ text }) => text));
    const warning = warningAbout((await making).link ?? "");
    if (warning) return notify({ topic: "link", text: `${what} copied. ${warning}`, actions });
    notify({ topic: "copy", text: `${what} copied.` });
    setTimeout(dismiss, CONFIRMATION_TIME, "copy");
  } catch (error) {
    const text = `Nothing was copied. ${messageOf(error)}`;
    notify({ topic: "link", isError: true, text, actions });
  }
}

/** What stands before a link's `#`. */
function pageAddress(search: string): string {
  const ownFile = location.protocol === "file:" ? location.href.replace(/[?#].*/, "") : undefined;
  const site = siteAddress() ?? ownFile;
  return site ? site + search : "";
}

async function makeLink(search: string): Promise<Copied> {
  const link = await linkToShare(page.main, pageAddress(search));
  return { text: link, link };
}

/** The listings and the link are of one view: if it changes meanwhile, both are made again. */
async function makeBugReport(): Promise<Copied> {
  const settled = await settledTogether(page.main);
  const asked = page.documents.peek().map((doc) => ({ doc, key: doc.key.peek() }));
  const site = siteAddress();
  const link = site && (await linkToShare(page.main, site).catch(() => undefined));
  if (!asked.every((one) => one.doc.isCurrent(one))) return makeBugReport();
  const text = await bugReport(settled, link);
  return { text, link: link && text.endsWith(link) ? link : undefined };
}

export const copyLink = (): Promise<void> => copy("Link", makeLink(""));
export const copyEmbedLink = (): Promise<void> => copy("Link", makeLink(embedQuery()));
export const copyBugReport = (): Promise<void> => copy("Bug report", makeBugReport());

/** For a view that is not the open one. */
export function copyLinkTo(view: View, search = ""): Promise<void> {
  const making = linkFor(view).then((hash) => pageAddress(search) + hash);
  return copy(
    "Link",
    making.then((link) => ({ text: link, link })),
    [],
  );
}
