// A document's source, or its log's text, with what belongs above and below it.
import { computed } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { sourceBeside } from "../../engine/beside";
import { readAs } from "../../engine/reading";
import { isEmbedded } from "../../page";
import { perDocument } from "../../state/document";
import { isRecord } from "../../state/input";
import { CompareButton, ComparisonControls } from "../shell/Comparing";
import { useDocument } from "../shell/document-context";
import { FunctionPicker } from "../shell/FunctionPicker";
import { mountEditor } from "./source-editor";

const besideOf = perDocument((doc) =>
  computed(() => (doc.role === "main" ? sourceBeside.value : undefined)),
);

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
  if (besideOf(doc).value !== undefined)
    return (
      <p class="foot">
        <button type="button" class="link" onClick={() => doc.step({ sources: [] })}>
          Show the log instead
        </button>
      </p>
    );
  return (
    <p class="foot">
      Drop its .py here to link it.{" "}
      <button type="button" class="link" onClick={() => readAs(doc, "source")}>
        Read it as Python
      </button>
    </p>
  );
}

export function Editor(): JSX.Element {
  const doc = useDocument();
  const host = useRef<HTMLDivElement>(null);
  const beside = besideOf(doc).value;
  // Each document gets an editor of its own, so undo never leads into another.
  useLayoutEffect(
    () => mountEditor(host.current as HTMLElement, doc, beside),
    [doc, doc.id.value, beside],
  );
  const canCompare = !isEmbedded && !doc.partner.value && !isRecord(doc.kind.value);
  const subject = doc.kind.value === "log" && beside === undefined ? "Log" : "Source";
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
