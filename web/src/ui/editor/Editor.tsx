// A document's source, or its log's text, with what belongs above and below it.
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { readAs } from "../../engine/reading";
import { isEmbedded } from "../../page";
import { isRecord } from "../../state/input";
import { CompareButton, ComparisonControls } from "../shell/Comparing";
import { useDocument } from "../shell/document-context";
import { FunctionPicker } from "../shell/FunctionPicker";
import { mountEditor } from "./source-editor";

function Foot(): JSX.Element | null {
  const doc = useDocument();
  const kind = doc.kind.value;
  if (doc.role === "main" && doc.partner.value) return null;
  if (IS_VIEWER) return <p class="foot">This is a saved page, so its source cannot be edited.</p>;
  if (kind === "source")
    return (
      <p class="foot">
        To break: <code>graph_break()</code>, a line number, or F9.
      </p>
    );
  if (kind !== "log") return null;
  return (
    <p class="foot">
      <button type="button" class="link" onClick={() => readAs(doc, "source")}>
        Read it as Python
      </button>
    </p>
  );
}

export function Editor(): JSX.Element {
  const doc = useDocument();
  const host = useRef<HTMLDivElement>(null);
  // Each document gets an editor of its own, so undo never leads into another.
  useLayoutEffect(() => mountEditor(host.current as HTMLElement, doc), [doc, doc.id.value]);
  const canCompare = !isEmbedded && !doc.partner.value && !isRecord(doc.kind.value);
  const subject = doc.kind.value === "log" ? "Log" : "Source";
  return (
    <div class={`card editor ${doc.role}`}>
      <div class="bar">
        <h2>{doc.role === "second" ? "Second" : subject}</h2>
        <FunctionPicker />
        {canCompare && <CompareButton />}
        {doc.role === "second" && <ComparisonControls />}
      </div>
      <div class="text" ref={host} />
      <Foot />
    </div>
  );
}
