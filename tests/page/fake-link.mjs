// Links with no compression. Streams keep their own time, which a test cannot steer.
import { toStored, viewFrom } from "../../web/src/state/view";

export async function linkFor(view) {
  const json = JSON.stringify(toStored(view));
  if (json.length > 200_000) throw new Error("too large for a link");
  return `#v1.${json}`;
}

export const viewOfLink = async (hash) => viewFrom(JSON.parse(hash.slice("#v1.".length)));
