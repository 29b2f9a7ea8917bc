// The views that the page starts from.
import example from "./example.py.txt?raw";
import { sourceInput } from "./input";
import { BLANK, type View } from "./view";

/** A document that is begun here. `BLANK` has the defaults of links, which never change. */
export const NEW_VIEW: View = { ...BLANK, handOver: "call" };
export const EXAMPLE: View = { ...NEW_VIEW, input: sourceInput(example) };
