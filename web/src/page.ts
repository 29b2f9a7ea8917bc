// The workspace of this tab, on the real browser and the real workers.
import { workers } from "./engine/workers";
import { realBrowser } from "./state/browser";
import { Workspace } from "./state/workspace";

export { isEmbedded } from "./state/browser";
export { EXAMPLE } from "./state/examples";

export const page = new Workspace(realBrowser(), workers);
