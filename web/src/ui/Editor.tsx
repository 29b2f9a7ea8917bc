import { pythonLanguage } from "@codemirror/lang-python";
import { indentUnit, syntaxHighlighting } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { Compartment, findClusterBreak, Prec } from "@codemirror/state";
import { EditorView, keymap, lineNumbers, placeholder, type ViewUpdate } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { computed, effect } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { columns, outcomes } from "../engine/columns";
import { readAs, reconsider } from "../engine/files";
import { toggleLine } from "../model/breaks";
import { light } from "../model/light";
import { start } from "../run/session";
import { adjust, edit, hover, view } from "../state/store";
import type { Focus } from "../state/view";
import { basics, isByUser, setText } from "./codemirror";
import { FunctionPicker } from "./FunctionPicker";
import { diagnosticsOf, markBreaks, markLit, placeOf, sourceMarks } from "./source-marks";

const text = computed(() => view.value.log ?? view.value.source);
const kind = computed(() =>
  view.value.log !== undefined ? "log" : view.value.pyc !== undefined ? "pyc" : "python",
);
const HINTS = {
  python: "Paste Python, a TORCH_LOGS=bytecode log or dis output, or drop a file.",
  pyc: "A .pyc file has no source. Typing here closes it.",
  log: "",
};

let typed = "";

function takeEdit({ changes, startState, state }: ViewUpdate): void {
  const { lines, skipMarkers } = view.peek();
  let removed = 0;
  changes.iterChangedRanges((from, to) => {
    removed += to - from;
  });
  const isWhole = removed >= startState.doc.toString().trim().length;
  const moved = (numbers: number[]): number[] =>
    numbers
      .filter((line) => !isWhole && line >= 1 && line <= startState.doc.lines)
      .flatMap((number) => {
        const { from, to } = startState.doc.line(number);
        return changes.touchesRange(from, to) === "cover"
          ? []
          : state.doc.lineAt(changes.mapPos(from, 1)).number;
      });
  typed = state.doc.toString();
  hover.value = undefined;
  edit({
    ...(kind.peek() === "log" ? { log: typed } : { source: typed, pyc: undefined }),
    ...(isWhole && { function: "", at: [], lesson: "", file: "" }),
    lines: moved(lines),
    skipMarkers: moved(skipMarkers),
    selection: undefined,
  });
  if (isWhole) reconsider(typed);
}

function spanOf({ state }: EditorView, from: number, to: number): Focus {
  const [line, column] = placeOf(state.doc, from);
  const [endLine, endColumn] = placeOf(state.doc, to);
  return { span: [line, endLine, column, endColumn] };
}

function onUpdate(update: ViewUpdate): void {
  const { from, to } = update.state.selection.main;
  if (update.docChanged && isByUser(update)) queueMicrotask(() => takeEdit(update));
  else if (update.selectionSet && kind.peek() === "python")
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
  const next = !event.buttons && kind.peek() === "python" ? characterAt(event, editor) : undefined;
  if (JSON.stringify(next) !== JSON.stringify(hover.peek())) hover.value = next;
}

function toggleAt(editor: EditorView, offset: number): true {
  if (kind.peek() === "python") toggleLine(editor.state.doc.lineAt(offset).number);
  return true;
}

function mount(parent: HTMLElement): () => void {
  const mode = new Compartment();
  const editor = new EditorView({
    parent,
    extensions: [
      basics("Source"),
      mode.of([]),
      indentUnit.of("    "),
      syntaxHighlighting(classHighlighter),
      sourceMarks,
      lineNumbers({ domEventHandlers: { mousedown: (one, line) => toggleAt(one, line.from) } }),
      Prec.high(
        keymap.of([
          { key: "F9", run: (one) => toggleAt(one, one.state.selection.main.head) },
          { key: "Mod-Enter", run: () => Boolean(start(false)) },
        ]),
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
      if (text.value !== typed) setText(editor, text.value);
      typed = text.value;
    }),
    effect(() =>
      editor.dispatch({
        effects: mode.reconfigure([
          kind.value === "python" ? [pythonLanguage, EditorView.lineWrapping] : [],
          placeholder(HINTS[kind.value]),
        ]),
      }),
    ),
    effect(() =>
      editor.dispatch({
        effects: markLit(editor.state.doc, kind.value === "python" ? light.value.positions : []),
      }),
    ),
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
  useLayoutEffect(() => mount(host.current as HTMLElement), []);
  return (
    <div class="card editor">
      <div class="bar">
        <h2>{kind.value === "log" ? "Log" : "Source"}</h2>
        <FunctionPicker />
      </div>
      <div class="text" ref={host} />
      {kind.value === "python" && (
        <p class="foot">
          To break: <code>graph_break()</code>, a line number, or F9.
        </p>
      )}
      {kind.value === "log" && (
        <p class="foot">
          Read as a log.{" "}
          <button type="button" class="link" onClick={() => readAs(false)}>
            Read it as Python
          </button>
        </p>
      )}
    </div>
  );
}
