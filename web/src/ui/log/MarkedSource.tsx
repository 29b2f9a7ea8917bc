// One file of a run with its breaks marked, linked to the listings while it is the chosen frame's.
import { Compartment } from "@codemirror/state";
import { EditorView, lineNumbers } from "@codemirror/view";
import { effect } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { reconsider } from "../../engine/reading";
import { lightOf, lineToShowOf } from "../../model/light";
import { page } from "../../page";
import type { Document } from "../../state/document";
import { NEW_VIEW } from "../../state/examples";
import { tidy } from "../../state/input";
import { revealLine } from "../editor/reveal";
import { pointing } from "../editor/source-editor";
import { litMarks, markLit } from "../editor/source-marks";
import { type Choice, choiceOf, chooseFrame, chooseSite } from "./choice";
import { reader } from "./reader";
import { isSamePlace, type LineMark, type Place } from "./run";
import { type Note, type NotedLine, notesIn } from "./source-notes";
import { FATES, NO_REASON } from "./words";

const MOST_LEADS = 3;

export interface Shown {
  file: string;
  text: string;
  /** For the few lines that a log quotes: each one's number in the file. */
  numbers?: number[];
}

/** Notes outlive a choice, so they look up the current one when they are clicked. */
function notesOn({ doc, run }: Choice, file: string, mark: LineMark): Note[] {
  const now = (): Choice => choiceOf(doc).peek() as Choice;
  const here: Place = { file, line: mark.line };
  const choose = (place: Place, call: Place) => (): void => {
    const site = now().run.log.sites.find((one) => isSamePlace(one, place));
    if (site) chooseSite(now(), site, call);
  };
  const { site } = mark;
  const breaks: Note[] = mark.uncompiled.map(({ fate, cause, frames }) => ({
    kind: "break",
    text: `${FATES[fate].title}: ${cause?.split("\n")[0] ?? FATES[fate].meaning}`,
    choose() {
      const frame = now().run.frame(frames.at(-1));
      if (frame) chooseFrame(now(), frame);
    },
  }));
  if (site) {
    const text = `×${site.count} ${(site.reason ?? NO_REASON).replaceAll("`", "")}`;
    breaks.unshift({ kind: "break", text, choose: choose(site, here) });
  }
  const leads = mark.leadsTo.slice(0, MOST_LEADS).map((target): Note => {
    const text = `leads to the break at ${run.placeWords(target)}`;
    return { kind: "call", text, choose: choose(target, target) };
  });
  return [...breaks, ...leads];
}

const lineIn = ({ numbers }: Shown, line: number): number =>
  numbers ? numbers.indexOf(line) + 1 : line;

function notedLines(choice: Choice, shown: Shown): NotedLine[] {
  const marks = choice.run.marksIn(shown.file);
  const current = choice.place?.line ?? 0;
  const lines = marks.map((mark) => ({
    line: lineIn(shown, mark.line),
    notes: notesOn(choice, shown.file, mark),
    isShown: mark.line === current,
  }));
  if (lines.some(({ isShown }) => isShown)) return lines;
  return [...lines, { line: lineIn(shown, current), notes: [], isShown: true }];
}

/** A click on a marked line chooses the break that it is, or that it leads to. */
function chooseLine(doc: Document, shown: Shown, number: number): void {
  const choice = choiceOf(doc).peek();
  const place = { file: shown.file, line: shown.numbers?.[number - 1] ?? number };
  const mark = choice?.run.marksIn(shown.file).find(({ line }) => line === place.line);
  if (!choice || !mark || isSamePlace(choice.place, place)) return;
  const site = mark.site ?? mark.leadsTo.find((one) => one === choice.site) ?? mark.leadsTo[0];
  if (site) chooseSite(choice, site, place);
}

/** As on any file, text that is pasted takes its place, and Back returns to the run. */
function openPasted({ clipboardData }: ClipboardEvent): boolean {
  const text = tidy(clipboardData?.getData("text/plain") ?? "");
  if (IS_VIEWER || !text.trim()) return false;
  const { python } = page.main.view.peek();
  page.open({ ...NEW_VIEW, python, input: { kind: "source", text } }, { keeping: "yes" });
  reconsider(page.main, text);
  return true;
}

const notes = new Compartment();

function mount(parent: HTMLElement, doc: Document, shown: Shown): [EditorView, () => void] {
  const isOfFrame = (): boolean =>
    !shown.numbers && choiceOf(doc).value?.frame?.file === shown.file;
  const onClick = (editor: EditorView, offset: number): false => {
    chooseLine(doc, shown, editor.state.doc.lineAt(offset).number);
    return false;
  };
  const editor = new EditorView({
    parent,
    doc: shown.text,
    extensions: [
      reader("Source", true),
      litMarks,
      notes.of([]),
      pointing(doc, isOfFrame),
      lineNumbers({
        formatNumber: (number) => String(shown.numbers?.[number - 1] ?? number),
        domEventHandlers: { click: (one, line) => onClick(one, line.from) },
      }),
      EditorView.domEventHandlers({
        paste: openPasted,
        click: (_, one) =>
          one.state.selection.main.empty && onClick(one, one.state.selection.main.head),
      }),
    ],
  });
  const stops = [
    effect(() => {
      const positions = isOfFrame() ? lightOf(doc).value.positions : [];
      editor.dispatch({ effects: markLit(editor.state.doc, positions) });
    }),
    lineToShowOf(doc).subscribe((wanted) => {
      if (wanted && !wanted.isStart && isOfFrame()) revealLine(editor, wanted.line, "nearest");
    }),
  ];
  const stop = (): void => {
    for (const one of stops) one();
    editor.destroy();
  };
  return [editor, stop];
}

export function MarkedSource({ choice, shown }: { choice: Choice; shown: Shown }): JSX.Element {
  const { doc, run, place } = choice;
  const host = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);
  const identity = [doc, shown.file, shown.text];
  useLayoutEffect(() => {
    const [made, stop] = mount(host.current as HTMLElement, doc, shown);
    editor.current = made;
    return stop;
  }, identity);
  useLayoutEffect(() => {
    const view = editor.current as EditorView;
    view.dispatch({
      effects: notes.reconfigure(notesIn(view.state.doc, notedLines(choice, shown))),
    });
  }, [...identity, run, place?.line]);
  useLayoutEffect(() => {
    // It is called at once, and again when the pane gives up room to a graph.
    const observer = new ResizeObserver(() =>
      revealLine(editor.current as EditorView, lineIn(shown, place?.line ?? 0), "middle"),
    );
    observer.observe(host.current as Element);
    return () => observer.disconnect();
  }, [...identity, place]);
  return <div class="text marked-source" ref={host} />;
}
