// The open document: its identity, and the view of it. Everything else derives from these.
// They are changed only by the actions in store.ts.
import { computed, signal } from "@preact/signals";
import example from "./example.py.txt?raw";
import { BLANK, type Focus, kindOf, type View } from "./view";

export const EXAMPLE: View = { ...BLANK, source: example };
export const isEmbedded = new URLSearchParams(location.search).has("embed");

/** Changes when a link, file, draft or lesson is opened. It also names the document's draft. */
export const documentId = signal("");
export const view = signal<View>(BLANK);
export const hover = signal<Focus | undefined>(undefined);

export const inputKind = computed(() => kindOf(view.value));
