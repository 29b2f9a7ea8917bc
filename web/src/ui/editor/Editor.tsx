import { pythonLanguage } from "@codemirror/lang-python";
import { indentUnit, syntaxHighlighting } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { Compartment, EditorState, findClusterBreak, Prec } from "@codemirror/state";
import { EditorView, keymap, lineNumbers, placeholder, type ViewUpdate } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { computed, effect } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { sourceBeside } from "../../engine/beside";
import { toggleLine } from "../../engine/breaks";
import { columns, outcomes } from "../../engine/columns";
import { readAs } from "../../engine/files";
import { light, sourceLineToShow } from "../../model/light";
import { page } from "../../page";
import type { Input } from "../../state/input";
import { adjust, documentId, edit, hover, inputKind, view } from "../../state/store";
import type { Focus } from "../../state/view";
import { FunctionPicker } from "../shell/FunctionPicker";
import { basics, revealLine, setText } from "./codemirror";
import { sourceEdits } from "./source-edits";
import { diagnosticsOf, markBreaks, markLit, placeOf, sourceMarks } from "./source-marks";

const textOf = (input: Input): string => ("text" in input ? input.text : input.source);
const text = computed(() => sourceBeside.value ?? textOf(view.value.input));
const isBeside = computed(() => sourceBeside.value !== undefined);
/** Python source, which a .pyc from the Python package comes with too. */
const isPython = computed(
  () => inputKind.value === "source" || view.value.source !== "" || isBeside.value,
);
const HINTS = {
  source: "Paste Python, a TORCH_LOGS=bytecode log or dis output, or drop a file.",
  pyc: "A .pyc file has no source.",
  capture: "This is a recording of TorchDynamo.",
  log: "",
};

function spanOf({ state }: EditorView, from: number, to: number): Focus {
  const [line, column] = placeOf(state.doc, from);
  const [endLine, endColumn] = placeOf(state.doc, to);
  return { span: [line, endLine, column, endColumn] };
}

function onUpdate(update: ViewUpdate): void {
  const { from, to } = update.state.selection.main;
  if (!update.docChanged && update.selectionSet && isPython.peek())
    queueMicrotask(() => adjust({ selection: spanOf(update.view, from, to) }));
}

function characterAt(event: MouseEvent, editor: EditorView): Focus | undefined {
  const at = editor.posAndSideAtCoords(event);
  if (!at) return undefined;
  const line = editor.state.doc.lineAt(at.pos);
  const other = line.from + findClusterBreak(line.text, at.pos - line.from, at.assoc >= 0);
  const from = Math.min(at.pos, other);
  const box = editor.coordsForChar(from);
  const isOver = box && event.clientX <= box.right && event.clientY <= box.bottom + 4;
  return isOver ? spanOf(editor, from, Math.max(at.pos, other)) : undefined;
}

function onPointer(event: MouseEvent, editor: EditorView): void {
  const next = !event.buttons && isPython.peek() ? characterAt(event, editor) : undefined;
  if (JSON.stringify(next) !== JSON.stringify(hover.peek())) hover.value = next;
}

function toggleAt(editor: EditorView, offset: number): true {
  if (isPython.peek() && !isBeside.peek())
    toggleLine(page.main, editor.state.doc.lineAt(offset).number);
  return true;
}

/** Each document gets an editor of its own, so undo never leads into another. */
const editorId = computed(() => `${documentId.value} ${isBeside.value}`);

function mount(parent: HTMLElement): () => void {
  const id = editorId.peek();
  const mode = new Compartment();
  const editor = new EditorView({
    parent,
    doc: text.peek(),
    extensions: [
      basics("Source"),
      EditorState.readOnly.of(IS_VIEWER || isBeside.peek()),
      sourceEdits,
      mode.of([]),
      indentUnit.of("    "),
      syntaxHighlighting(classHighlighter),
      sourceMarks,
      lineNumbers({ domEventHandlers: { mousedown: (one, line) => toggleAt(one, line.from) } }),
      Prec.high(
        keymap.of([{ key: "F9", run: (one) => toggleAt(one, one.state.selection.main.head) }]),
      ),
      EditorView.updateListener.of(onUpdate),
      EditorView.domEventObservers({
        mousemove: onPointer,
        mouseleave: () => {
          hover.value = undefined;
        },
      }),
    ],
  });
  const breakLines = computed(() =>
    outcomes.value.flatMap(({ report }) => report.breaks.map(({ line }) => line ?? 0)),
  );
  const stops = [
    effect(() => {
      if (text.value !== editor.state.doc.toString() && editorId.peek() === id)
        setText(editor, text.value);
    }),
    effect(() =>
      editor.dispatch({
        effects: mode.reconfigure([
          isPython.value ? pythonLanguage : [],
          placeholder(HINTS[inputKind.value]),
        ]),
      }),
    ),
    effect(() =>
      editor.dispatch({
        effects: markLit(editor.state.doc, isPython.value ? light.value.positions : []),
      }),
    ),
    effect(() => {
      const line = sourceLineToShow.value?.line ?? 0;
      if (isPython.peek() && line >= 1 && line <= editor.state.doc.lines) revealLine(editor, line);
    }),
    effect(() => editor.dispatch({ effects: markBreaks(editor.state.doc, breakLines.value) })),
    effect(() =>
      editor.dispatch(setDiagnostics(editor.state, diagnosticsOf(editor.state.doc, columns.value))),
    ),
  ];
  return () => {
    for (const stop of stops) stop();
    editor.destroy();
  };
}

export function Editor(): JSX.Element {
  const host = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => mount(host.current as HTMLElement), [editorId.value]);
  return (
    <div class="card editor">
      <div class="bar">
        <h2>{inputKind.value === "log" && !isBeside.value ? "Log" : "Source"}</h2>
        <FunctionPicker />
      </div>
      <div class="text" ref={host} />
      {IS_VIEWER && <p class="foot">This is a saved page, so its source cannot be edited.</p>}
      {!IS_VIEWER && inputKind.value === "source" && (
        <p class="foot">
          To break: <code>graph_break()</code>, a line number, or F9.
        </p>
      )}
      {inputKind.value === "log" && isBeside.value && (
        <p class="foot">
          <button type="button" class="link" onClick={() => edit({ sources: [] })}>
            Show the log instead
          </button>
        </p>
      )}
      {!IS_VIEWER && inputKind.value === "log" && !isBeside.value && (
        <p class="foot">
          Drop its .py here to link it.{" "}
          <button type="button" class="link" onClick={() => readAs(false)}>
            Read it as Python
          </button>
        </p>
      )}
    </div>
  );
}
