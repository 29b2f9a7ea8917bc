// The editor of a course's Markdown, and the pieces that the page writes into it.
import { history, isolateHistory } from "@codemirror/commands";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { Annotation, Transaction } from "@codemirror/state";
import { EditorView, lineNumbers } from "@codemirror/view";
import type { Course, Lesson } from "../../lessons/course";
import type { Problem } from "../../lessons/fields";
import { crossingNames } from "../../lessons/goal";
import { fenced, lessonText } from "../../lessons/lesson-text";
import { courseOf } from "../../lessons/taking";
import { page } from "../../page";
import { session } from "../../run/session";
import { basics } from "../editor/codemirror";

const fromOtherTab = Annotation.define<true>();

const QUESTION = "Predict: what is asked?";
const CHOICES = "- [ ] A wrong answer\n- [x] The right answer\n\nThis is shown after the answer.";

/** A goal that the view meets now, as a start. */
function goalLines(): string[] {
  const ending = session.current.peek()?.transcripts.at(-1);
  const outcome = page.documents.peek().at(-1)?.outcomes.peek()[0];
  const crossing = outcome && crossingNames(outcome);
  const printed = ending?.output ? ending.output.trimEnd().split("\n") : [];
  const lines = printed.map((line) => `output: ${line}`);
  if (ending?.result !== undefined) lines.push(`result: ${ending.result}`);
  if (!lines.length && crossing) lines.push(`crosses: ${crossing.join(", ") || "nothing"}`);
  return lines.length ? lines : ["output: what it must print"];
}

export class CourseEditor {
  readonly #view: EditorView;

  constructor(parent: Element, text: string, onChange: (text: string) => void) {
    const listener = EditorView.updateListener.of(({ docChanged, transactions }) => {
      if (docChanged && !transactions.some((one) => one.annotation(fromOtherTab)))
        onChange(this.text);
    });
    const looks = [lineNumbers(), lintGutter(), EditorView.lineWrapping];
    const extensions = [basics("Course text"), history(), looks, listener];
    this.#view = new EditorView({ parent, doc: text, extensions });
  }

  get text(): string {
    return this.#view.state.doc.toString();
  }

  /** An empty text would stand for the built-in course. */
  get course(): Course {
    return courseOf(this.text || "\n");
  }

  destroy(): void {
    this.#view.destroy();
  }

  /** Takes what another tab has made of the text. */
  follow(text: string): void {
    const own = this.text;
    if (own === text) return;
    let from = 0;
    while (own[from] === text[from]) from++;
    this.#view.dispatch({
      changes: { from, to: own.length, insert: text.slice(from) },
      annotations: [fromOtherTab.of(true), Transaction.addToHistory.of(false)],
    });
  }

  #line(number: number) {
    const { doc } = this.#view.state;
    return doc.line(Math.min(number, doc.lines));
  }

  mark(problems: Problem[]): void {
    const diagnostics = problems.map(({ line, message }) => {
      const { from, to } = this.#line(line);
      return { from, to, message, severity: "error" as const };
    });
    this.#view.dispatch(setDiagnostics(this.#view.state, diagnostics));
  }

  goToLine(line: number): void {
    this.#view.dispatch({ selection: { anchor: this.#line(line).from }, scrollIntoView: true });
    this.#view.focus();
  }

  /** The first, if the cursor stands before that. */
  lessonAtCursor(): Lesson | undefined {
    const { doc, selection } = this.#view.state;
    const { number } = doc.lineAt(selection.main.head);
    const { lessons } = this.course;
    return lessons.findLast(({ line }) => line <= number) ?? lessons[0];
  }

  /** As a paragraph of its own. `selected` is the part of it that the author will type over. */
  #insert(at: number, text: string, selected: string): void {
    const before = this.text.slice(0, at);
    const from = before.trimEnd().length;
    const insert = `\n\n${text.trimEnd()}\n${at < this.text.length ? "\n" : ""}`;
    const anchor = from + insert.indexOf(selected);
    this.#view.dispatch({
      changes: { from, to: at, insert },
      selection: { anchor, head: anchor + selected.length },
      annotations: isolateHistory.of("full"),
      effects: EditorView.scrollIntoView(anchor, { y: "center" }),
    });
    this.#view.focus();
  }

  #endOfLesson(): number {
    const own = this.lessonAtCursor();
    const next = own && this.course.lessons.find(({ line }) => line > own.line);
    return next ? this.#line(next.line).from : this.text.length;
  }

  addView(): void {
    const { lessons, defaults } = this.course;
    const title = `Lesson ${lessons.length + 1}`;
    const shown = page.main.outcomes.peek()[0]?.report.function ?? "";
    this.#insert(
      this.text.length,
      lessonText(title, page.main.view.peek(), shown, defaults),
      title,
    );
  }

  addQuestion(): void {
    this.#insert(this.#endOfLesson(), `${QUESTION}\n\n${CHOICES}`, "what is asked?");
  }

  addGoal(): void {
    const lines = goalLines().join("\n");
    this.#insert(this.#endOfLesson(), fenced("goal", lines), lines);
  }
}
