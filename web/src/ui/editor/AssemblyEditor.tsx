// The rewritten function as text that can be edited, and is verified at every key.
import { history } from "@codemirror/commands";
import { type Diagnostic, lintGutter, setDiagnostics } from "@codemirror/lint";
import type { Text } from "@codemirror/state";
import { EditorView, lineNumbers } from "@codemirror/view";
import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { assemblyOf } from "../../engine/core";
import { fingerprintOfFunction, isForSameCode } from "../../engine/edit-check";
import { keepEdit } from "../../engine/edits";
import type { Document, Outcome } from "../../state/document";
import type { AssemblyEdit } from "../../state/view";
import { basics } from "./codemirror";

/** The user's edit where it fits this code, and otherwise the split as the core wrote it. */
async function startingText({ report, input, output, edits }: Outcome): Promise<AssemblyEdit> {
  const applied = edits.find(({ isApplied }) => isApplied);
  return {
    python: report.python,
    function: report.function,
    code:
      applied?.code ?? (await fingerprintOfFunction(input as Uint8Array, report, report.function)),
    text: applied?.stored.text ?? (await assemblyOf(output, report.pieces[0]?.id ?? 0)),
  };
}

function diagnosticsOf(doc: Text, { report }: Outcome): Diagnostic[] {
  return (report.assemblyFaults ?? []).map(({ line, cause }) => {
    const { to, text } = doc.line(Math.min(line ?? 1, doc.lines));
    return { from: to - text.trimStart().length, to, severity: "error", message: cause };
  });
}

function editorFor(doc: Document, start: AssemblyEdit, parent: Element): EditorView {
  const listener = EditorView.updateListener.of(
    ({ docChanged, state }) =>
      docChanged && keepEdit({ ...start, text: state.doc.toString() }, doc),
  );
  return new EditorView({
    parent,
    doc: start.text,
    extensions: [basics("Assembly text"), history(), lineNumbers(), lintGutter(), listener],
  });
}

export function AssemblyEditor({ outcome }: { outcome: Outcome }): JSX.Element {
  const host = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);
  const [start, setStart] = useState<AssemblyEdit>();

  // Text that the user did not type gets a new editor, so undo never leads into other code.
  useEffect(() => {
    let isWanted = true;
    const take = (next: AssemblyEdit): void => {
      const typed = editor.current?.state.doc.toString();
      const kept = outcome.doc.view.peek().assembly.find((one) => isForSameCode(one, next));
      const isSameCode = start && isForSameCode(start, next);
      if (isWanted && !(isSameCode && (typed === next.text || typed === kept?.text)))
        setStart(next);
    };
    startingText(outcome).then(take, (error) => outcome.doc.notices.notifyError("text", error));
    return () => {
      isWanted = false;
    };
  }, [outcome]);
  useEffect(() => {
    editor.current = start ? editorFor(outcome.doc, start, host.current as Element) : null;
    return () => editor.current?.destroy();
  }, [start]);
  useEffect(() => {
    const { current } = editor;
    current?.dispatch(setDiagnostics(current.state, diagnosticsOf(current.state.doc, outcome)));
  }, [outcome, start]);

  const [fault] = outcome.report.assemblyFaults ?? [];
  return (
    <>
      <div class="text assembly" ref={host} />
      <p class="foot">
        {fault
          ? `⚠ Line ${fault.line ?? 1}: ${fault.cause}.`
          : "This verifies, so it can be run. Edits are checked as you type."}
      </p>
    </>
  );
}
