// The workspace of this tab, on the real browser and the real workers.
import { currentKey } from "./engine/request";
import { workers } from "./engine/workers";
import { Workspace } from "./state/workspace";

export { EXAMPLE, isEmbedded } from "./state/root";

export const page = new Workspace(workers);
page.main.key.subscribe((key) => {
  currentKey.value = key;
});
