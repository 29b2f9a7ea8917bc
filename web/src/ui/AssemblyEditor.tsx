import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { EditorView, lineNumbers } from "@codemirror/view";
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Outcome } from "../engine/columns";
import { assemblyOf } from "../engine/core";
import { notifyError } from "../state/notices";
import { edit, view } from "../state/store";
import { basics, isByUser, setText } from "./codemirror";

function TextOf({ outcome }: { outcome: Outcome }): JSX.Element {
  const { python, function: name, pieces, assemblyFaults } = outcome.report;
  const host = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);
  const isOurs = (one: { python: string; function: string }): boolean =>
    one.python === python && one.function === name;
  const edited = view.value.assembly.find(isOurs)?.text;

  useEffect(() => {
    const keep = (text: string): void =>
      edit({
        assembly: [
          ...view.peek().assembly.filter((one) => !isOurs(one)),
          { python, function: name, text },
        ],
      });
    const listener = EditorView.updateListener.of(
      (update) => update.docChanged && isByUser(update) && keep(update.state.doc.toString()),
    );
    editor.current = new EditorView({
      parent: host.current as Element,
      extensions: [basics("Assembly text"), lineNumbers(), lintGutter(), listener],
    });
    return () => editor.current?.destroy();
  }, []);

  useEffect(() => {
    let isCurrent = true;
    const show = (text: string): void => {
      const stillWanted = isCurrent && view.peek().assembly.find(isOurs)?.text === edited;
      if (stillWanted && editor.current && text !== editor.current.state.doc.toString())
        setText(editor.current, text);
    };
    if (edited !== undefined) show(edited);
    else if (!assemblyFaults)
      assemblyOf(outcome.output, pieces[0]?.id ?? 0).then(show, (error) =>
        notifyError("text", error),
      );
    return () => {
      isCurrent = false;
    };
  }, [outcome, edited]);

  useEffect(() => {
    const { state } = editor.current as EditorView;
    const diagnostics = (assemblyFaults ?? []).map(({ line, cause }) => {
      const { from, to, text } = state.doc.line(Math.min(line ?? 1, state.doc.lines));
      return {
        from: from + text.length - text.trimStart().length,
        to,
        severity: "error" as const,
        message: cause,
      };
    });
    editor.current?.dispatch(setDiagnostics(state, diagnostics));
  }, [outcome]);

  const [fault] = assemblyFaults ?? [];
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

export function AssemblyEditor({ outcome }: { outcome: Outcome }): JSX.Element {
  return <TextOf key={`${outcome.report.python} ${outcome.report.function}`} outcome={outcome} />;
}
