// Tells a component which document it shows.
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import { page } from "../../page";
import type { Document } from "../../state/document";

export const DocumentContext = createContext<Document>(page.main);

/** The main one, unless the component stands within a `DocumentContext.Provider`. */
export const useDocument = (): Document => useContext(DocumentContext);
