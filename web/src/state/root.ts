// The open view, and its identity. They are changed only by the actions in store.ts.
import { signal } from "@preact/signals";
import example from "./example.py.txt?raw";
import { BLANK, type View, viewFrom } from "./view";

export const EXAMPLE: View = viewFrom({ source: example });
export const isEmbedded = new URLSearchParams(location.search).has("embed");

/** Changes when a link, file, draft or lesson is opened. It also names the document's draft. */
export const documentId = signal("");
export const view = signal<View>(BLANK);
