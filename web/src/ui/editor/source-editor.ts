// The editor of a document's source: its gestures, and what it draws.
import { pythonLanguage } from "@codemirror/lang-python";
import { indentUnit, syntaxHighlighting } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import {
  Compartment,
  EditorState,
  type Extension,
  findClusterBreak,
  Prec,
  type StateEffect,
} from "@codemirror/state";
import { EditorView, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { computed, effect, untracked } from "@preact/signals";
import { toggleLine } from "../../engine/breaks";
import { reconsider } from "../../engine/reading";
import { lightOf, lineToShowOf } from "../../model/light";
import { page } from "../../page";
import { type Document, perDocument } from "../../state/document";
import { NEW_VIEW } from "../../state/examples";
import { type InputKind, sourceInput, tidy } from "../../state/input";
import { BLANK_PROGRAM, type Focus } from "../../state/view";
import { basics } from "./codemirror";
import { revealLine } from "./reveal";
import { boundState, SourceBinding, textOf } from "./source-binding";
import { diagnosticsOf, markLit, markMarkers, placeOf, sourceMarks } from "./source-marks";

const HINTS: Record<InputKind, string> = {
  source: "Paste Python, a TORCH_LOGS=bytecode log or dis output, or drop a file.",
  pyc: "A .pyc file has no source.",
  capture: "This is a recording of TorchDynamo.",
  log: "",
};
const SECOND_HINT = "Paste the Python to compare with, or drop a .py or a .pyc here.";

/** Python source, which a .pyc from the Python package comes with too. */
const hasPython = perDocument((doc) =>
  computed(() => doc.kind.value === "source" || doc.source.value !== ""),
);

/** A file that has no text must not be typed over. */
const hasNoText = (doc: Document): boolean => !hasPython(doc).value && doc.kind.value !== "log";

// ---- Gestures ----

function spanOf({ state }: EditorView, from: number, to: number): Focus {
  const [line, column] = placeOf(state.doc, from);
  const [endLine, endColumn] = placeOf(state.doc, to);
  return { span: [line, endLine, column, endColumn] };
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

export function pointing(doc: Document, isPython: () => boolean): Extension {
  const hover = (next: Focus | undefined): void => {
    if (JSON.stringify(next) !== JSON.stringify(doc.hover.peek())) doc.hover.value = next;
  };
  return [
    EditorView.updateListener.of(({ view, state, docChanged, selectionSet }) => {
      const { from, to } = state.selection.main;
      if (docChanged || !selectionSet || !isPython()) return;
      const selection = spanOf(view, from, to);
      queueMicrotask(() => doc.adjust({ selection }));
    }),
    EditorView.domEventObservers({
      mousemove: (event, editor) =>
        hover(!event.buttons && isPython() ? characterAt(event, editor) : undefined),
      mouseleave: () => hover(undefined),
    }),
  ];
}

// With Control held, a Mac's first button opens the context menu.
const isPlainClick = ({ button, ctrlKey }: MouseEvent): boolean => button === 0 && !ctrlKey;

function breaking(doc: Document): Extension {
  const toggleAt = (editor: EditorView, offset: number): true => {
    const { number, text } = editor.state.doc.lineAt(offset);
    if (hasPython(doc).peek()) toggleLine(doc, number, text);
    return true;
  };
  return [
    lineNumbers({
      domEventHandlers: {
        mousedown: (editor, line, event) =>
          isPlainClick(event as MouseEvent) && toggleAt(editor, line.from),
      },
    }),
    Prec.high(
      keymap.of([
        { key: "F9", run: (editor) => toggleAt(editor, editor.state.selection.main.head) },
      ]),
    ),
  ];
}

/** Text that is pasted on a file takes its place as a step, so that Back returns to the file. */
function pastingOverFile(doc: Document): Extension {
  const paste = ({ clipboardData }: ClipboardEvent): boolean => {
    const text = tidy(clipboardData?.getData("text/plain") ?? "");
    if (IS_VIEWER || !hasNoText(doc) || !text.trim()) return false;
    const input = sourceInput(text);
    if (doc.role === "second") page.compareWith({ ...BLANK_PROGRAM, input });
    else page.open({ ...NEW_VIEW, python: doc.view.peek().python, input }, { keeping: "yes" });
    reconsider(doc, text);
    return true;
  };
  return EditorView.domEventHandlers({ paste });
}

// ---- Scrolling ----

/** Brings what is chosen into sight, unless the user chose it by working in the editor. */
function startRevealing(editor: EditorView, doc: Document): () => void {
  const listening = new AbortController();
  let isAtWork = false;
  const note = ({ target }: Event): void => {
    isAtWork = target instanceof Node && editor.dom.contains(target);
  };
  for (const type of ["pointerdown", "keydown", "input", "paste", "popstate"])
    addEventListener(type, note, { capture: true, signal: listening.signal });

  const { selection } = doc.view.peek();
  const opened = selection && "span" in selection ? selection.span[0] : 0;
  revealLine(editor, opened, "nearest");
  const earlier = lineToShowOf(doc).peek();
  const stop = effect(() => {
    const wanted = lineToShowOf(doc).value;
    const isOutranked = wanted?.isStart && opened && doc.view.peek().selection === selection;
    if (wanted && wanted !== earlier && !isAtWork && !isOutranked)
      revealLine(editor, wanted.line, wanted.isStart ? "start" : "nearest");
  });
  return () => {
    stop();
    listening.abort();
  };
}

// ---- Drawing ----

/** Undefined until some version has read the text as it is now. */
function markerLines(doc: Document): number[] | undefined {
  const current = doc.outcomes.value.filter(doc.isCurrent);
  if (!current.length) return undefined;
  const { skipMarkers } = doc.view.value;
  const breaks = current.flatMap(({ report }) => report.breaks);
  // A break on an instruction of a .pyc has no anchor either.
  const unanchored = breaks.filter(({ marker }) => marker || doc.kind.value !== "source");
  return [...skipMarkers, ...unanchored.map(({ line }) => line ?? 0)];
}

function startDrawing(editor: EditorView, doc: Document): (() => void)[] {
  const draw = (effects: StateEffect<unknown>): void =>
    untracked(() => editor.dispatch({ effects }));
  const lit = computed(() =>
    hasPython(doc).value ? lightOf(doc).value.positions.map(String).join(" ") : "",
  );
  const troubles = computed(() =>
    JSON.stringify(doc.columns.value.map(({ trouble }) => trouble.value ?? null)),
  );
  return [
    effect(() => draw(markLit(editor.state.doc, lit.value ? lightOf(doc).peek().positions : []))),
    effect(() => {
      const lines = markerLines(doc);
      const marking = lines && markMarkers(editor.state, lines);
      if (marking) draw(marking);
    }),
    effect(() => {
      troubles.value;
      untracked(() => {
        const diagnostics = diagnosticsOf(editor.state.doc, doc.columns.value);
        editor.dispatch(setDiagnostics(editor.state, diagnostics));
      });
    }),
  ];
}

function modeOf(doc: Document): Extension {
  const isSecondSource = doc.role === "second" && doc.kind.value === "source";
  return [
    hasPython(doc).value ? pythonLanguage : [],
    placeholder(isSecondSource ? SECOND_HINT : HINTS[doc.kind.value]),
    EditorState.readOnly.of(IS_VIEWER || hasNoText(doc)),
  ];
}

/** Returns what takes the editor away. */
export function mountEditor(parent: HTMLElement, doc: Document): () => void {
  const mode = new Compartment();
  const editor = new EditorView({
    parent,
    doc: textOf(doc.view.peek().input),
    extensions: [
      basics(doc.role === "second" ? "Second source" : "Source"),
      boundState,
      mode.of([]),
      indentUnit.of("    "),
      syntaxHighlighting(classHighlighter),
      sourceMarks,
      breaking(doc),
      pastingOverFile(doc),
      pointing(doc, () => hasPython(doc).peek()),
    ],
    dispatchTransactions: (transactions) => binding.dispatch(transactions),
  });
  const binding = new SourceBinding(doc, editor);
  const stops = [
    binding.start(),
    effect(() => editor.dispatch({ effects: mode.reconfigure(modeOf(doc)) })),
    ...startDrawing(editor, doc),
    startRevealing(editor, doc),
  ];
  return () => {
    for (const stop of stops) stop();
    editor.destroy();
  };
}
