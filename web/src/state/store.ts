// Deprecated: the main document, as globals. Use `useDocument()`, or `page` from ../page.
import { page } from "../page";

export const { id: documentId, view, hover, kind: inputKind, adjust, edit, step } = page.main;
export const { open } = page;
export { EXAMPLE, isEmbedded } from "../page";
