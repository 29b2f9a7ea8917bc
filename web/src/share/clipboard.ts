import { columns, type Outcome } from "../engine/columns";
import { linkFor } from "../state/link";
import { dismiss, messageOf, notify } from "../state/notices";
import { view } from "../state/store";
import { bugReport } from "./bug-report";
import { saveView } from "./downloads";

// Past this, issue trackers stop showing an address as a link.
const LONGEST_RENDERED = 4000;
const SAVE = { label: "Save as a file", run: saveView };

const addressOfView = async (search = ""): Promise<string> =>
  location.origin + location.pathname + search + (await linkFor(view.peek()));

async function copy(
  what: string,
  text: Promise<string>,
  link: Promise<string | undefined> = text,
): Promise<void> {
  try {
    await navigator.clipboard.writeText(await text);
    const length = (await link)?.length ?? 0;
    const warning = ` The link has ${length.toLocaleString("en")} characters, and issue trackers stop rendering links past 4,000. A saved file opens the same view.`;
    notify(
      length > LONGEST_RENDERED
        ? { topic: "long link", text: `${what} copied.${warning}`, action: SAVE }
        : { topic: "copy", text: `${what} copied.` },
    );
    setTimeout(dismiss, 3000, "copy");
  } catch (error) {
    notify({
      topic: "long link",
      isError: true,
      text: `Nothing was copied. ${messageOf(error)}`,
      action: SAVE,
    });
  }
}

export const copyLink = (): Promise<void> => copy("Link", addressOfView());
export const copyEmbedLink = (): Promise<void> => copy("Link", addressOfView("?embed"));

export function copyBugReport(): Promise<void> {
  const link = addressOfView().catch(() => undefined);
  const write = async (): Promise<string> => {
    const settled = await Promise.all(columns.peek().map((column) => column.settled()));
    const troubles = columns
      .peek()
      .flatMap(({ python, trouble }) =>
        trouble.peek() ? `Python ${python ?? ""}: ${trouble.peek()?.message}` : [],
      );
    return bugReport(view.peek(), settled.filter(Boolean) as Outcome[], troubles, await link);
  };
  return copy("Bug report", write(), link);
}
