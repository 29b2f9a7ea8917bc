// The views that the page starts from.
import example from "./example.py.txt?raw";
import { BLANK, type View, viewFrom } from "./view";

/** A document that is begun here. `BLANK` has the defaults of links, which never change. */
export const NEW_VIEW: View = { ...BLANK };
export const EXAMPLE: View = viewFrom({ source: example });
