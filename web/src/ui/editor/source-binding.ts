// Ties an editor's state to a document: edits go to the document, and its other changes come back.
import { history, isolateHistory } from "@codemirror/commands";
import {
  type ChangeSpec,
  type EditorState,
  type Extension,
  Text,
  type Transaction,
  type TransactionSpec,
} from "@codemirror/state";
import { batch, computed, effect, untracked } from "@preact/signals";
import { placedBreaks } from "../../engine/breaks";
import { reconsider } from "../../engine/reading";
import type { Document } from "../../state/document";
import type { Input } from "../../state/input";
import { type OffsetBreak, programOf } from "../../state/view";
import {
  anchored,
  anchors,
  anchorsFor,
  isBreak,
  lineOf,
  type Marks,
  marksIn,
  setAnchors,
} from "./anchors";
import { ChosenFunction } from "./chosen-function";
import { statementOn } from "./following";

/** An EditorView is one. */
export interface Editing {
  readonly state: EditorState;
  update(transactions: readonly Transaction[]): void;
}

/** What the editor's state must have. */
export const boundState: Extension = [history(), anchors];

export const textOf = (input: Input): string => ("text" in input ? input.text : input.source);

// Typing on does not take away the word that a break went, until there has been time to read it.
const READING_TIME = 5000;

/** Without the lines that both texts start and end with, so that the caret and the scrolling stay. */
function changeBetween(old: string, text: string): ChangeSpec {
  const [removed, inserted] = [old.split(/(?<=\n)/), text.split(/(?<=\n)/)];
  const most = Math.min(removed.length, inserted.length);
  let start = 0;
  while (start < most && removed[start] === inserted[start]) start++;
  let end = 0;
  while (start + end < most && removed.at(-1 - end) === inserted.at(-1 - end)) end++;
  const from = removed.slice(0, start).join("").length;
  const middleOf = (lines: string[]): string => lines.slice(start, lines.length - end).join("");
  return { from, to: from + middleOf(removed).length, insert: middleOf(inserted) };
}

function replacesAll({ changes }: Transaction, old: string): boolean {
  let removed = 0;
  changes.iterChangedRanges((from, to) => {
    removed += to - from;
  });
  return removed >= old.trim().length;
}

function sharesLine(one: string, other: string): boolean {
  const lines = new Set(one.split("\n"));
  return other.split("\n").some((line) => line.trim() && lines.has(line));
}

function wordOnLost({ startState, state }: Transaction): string | undefined {
  const lost = state.field(anchored).lost.filter(isBreak);
  const lines = [...new Set(lost.map((anchor) => lineOf(startState.doc, anchor)))];
  if (lines.length > 1)
    return `The breaks on lines ${lines.join(", ")} went with their statements. Undo brings them back.`;
  if (lines.length === 1)
    return `The break on line ${lines[0]} went with its statement. Undo brings it back.`;
  return undefined;
}

/** A line has one break, so one whose statement was joined to a later one is there instead. */
function wordOnJoined({ state }: Transaction): string | undefined {
  const onLines = state.field(anchored).anchors.filter(({ field }) => field === "lines");
  const lines = onLines.map((anchor) => lineOf(state.doc, anchor));
  const joined = onLines.find((anchor, index) => {
    const isDouble = lines.indexOf(lineOf(state.doc, anchor)) !== index;
    const { from, to } = statementOn(state.doc.lineAt(anchor.from));
    return isDouble || (from < to && (anchor.to <= from || anchor.from >= to));
  });
  if (!joined) return undefined;
  return `Line ${lineOf(state.doc, joined)} now has several statements. It has one break, on its last call.`;
}

export class SourceBinding {
  readonly #chosen = new ChosenFunction();
  /** The editor's text. */
  #text: string;
  #lostAt = 0;

  constructor(
    readonly doc: Document,
    readonly editor: Editing,
  ) {
    this.#text = editor.state.doc.toString();
  }

  // ---- From the editor ----

  #sayWhatMoved(edit: Transaction): void {
    const { notify, dismiss } = this.doc.notices;
    const [lost, joined] = [wordOnLost(edit), wordOnJoined(edit)];
    const topic = `${this.doc.role} lost breaks`;
    if (lost) {
      this.#lostAt = Date.now();
      notify({ topic, lasts: "document", text: lost });
    } else if (edit.isUserEvent("undo") || Date.now() > this.#lostAt + READING_TIME) dismiss(topic);
    if (joined) notify({ topic: "joined breaks", lasts: "text", text: joined });
  }

  #take(edit: Transaction): void {
    const { doc } = this;
    const isWhole = edit.docChanged && replacesAll(edit, this.#text);
    const before = doc.view.peek();
    const { at, skipAt } = placedBreaks(doc);
    const marks = marksIn(edit.state);
    const unplaced = (breaks: OffsetBreak[]) => breaks.filter(({ place }) => !place);
    const text = edit.newDoc.toString();
    // A student may paste a solution over the whole source.
    const endsLesson =
      isWhole && doc.role === "main" && !before.course && !sharesLine(this.#text, text);
    this.#text = text;
    this.#chosen.follow(edit);
    doc.hover.value = undefined;
    // Editing the source that came with a .pyc gives the .pyc up, which Back must undo.
    if ("base64" in before.input) doc.step({ input: { kind: "source", text }, at: [], skipAt: [] });
    else {
      marks.at.push(...unplaced(at));
      marks.skipAt.push(...unplaced(skipAt));
    }
    doc.edit({
      input: { kind: doc.kind.peek() === "log" ? "log" : "source", text },
      ...marks,
      ...(isWhole && { file: "" }),
      ...(endsLesson && { lesson: "" }),
      ...(isWhole && !marks.lines.length && !marks.at.length && { function: "" }),
      selection: undefined,
    });
    this.#sayWhatMoved(edit);
    if (isWhole) reconsider(doc, text, programOf(before));
  }

  /** Every transaction of the editor must come through here. */
  dispatch(transactions: readonly Transaction[]): void {
    this.editor.update(transactions);
    const isEdit = (one: Transaction): boolean =>
      one.docChanged || one.startState.field(anchored) !== one.state.field(anchored);
    const edits = transactions.filter(isEdit);
    if (!edits.length) return;
    batch(() => {
      for (const edit of edits) this.#take(edit);
    });
  }

  // ---- From the document ----

  #put(spec: TransactionSpec): void {
    const annotations = isolateHistory.of("full");
    this.editor.update([this.editor.state.update({ ...spec, annotations })]);
  }

  #show(text: string, marks: Marks): void {
    const { state } = this.editor;
    if (text !== this.#text) {
      const changes = changeBetween(this.#text, text);
      this.#text = text;
      this.#chosen.forget();
      this.#put({ changes, effects: setAnchors.of(anchorsFor(Text.of(text.split("\n")), marks)) });
      return;
    }
    const known = state.field(anchored).anchors;
    const wanted = anchorsFor(state.doc, marks, known);
    if (wanted !== known) this.#put({ effects: setAnchors.of(wanted) });
  }

  #keepFunctionChosen(): void {
    const { doc } = this;
    const outcome = doc.outcomes.value.find(doc.isCurrent);
    const name = outcome?.view.function;
    if (!name || outcome.key.kind !== "source") return;
    const present = this.#chosen.nameIn(this.editor.state.doc, outcome.report, name);
    if (present !== name) untracked(() => doc.adjust({ function: present }));
  }

  /** Follows the document, until another is opened or what this returns is called. */
  start(): () => void {
    const { doc } = this;
    const id = doc.id.peek();
    const isOpen = computed(() => doc.id.value === id);
    return effect(() => {
      if (!isOpen.value) return;
      const { input, lines, skipMarkers } = doc.view.value;
      const marks = { lines, skipMarkers, ...placedBreaks(doc) };
      untracked(() => this.#show(textOf(input), marks));
      this.#keepFunctionChosen();
    });
  }
}
