// A source editor with no screen, bound to a document.
import { EditorState } from "@codemirror/state";
import { toggleLine } from "../../web/src/engine/breaks";
import { boundState, SourceBinding, textOf } from "../../web/src/ui/editor/source-binding";

export class Typist {
  constructor(doc) {
    this.doc = doc;
    this.id = doc.id.peek();
    this.state = EditorState.create({ doc: textOf(doc.view.peek().input), extensions: boundState });
    this.binding = new SourceBinding(doc, this);
    this.stop = this.binding.start();
  }

  update(transactions) {
    this.state = transactions.at(-1).state;
  }

  get text() {
    return this.state.doc.toString();
  }

  line = (number) => this.state.doc.line(number);
  dispatch = (transaction) => this.binding.dispatch([transaction]);
  toggle = (number) => void toggleLine(this.doc, number, this.line(number).text);
  command = (run) => run({ state: this.state, dispatch: this.dispatch });

  change(from, to, insert, userEvent) {
    const selection = { anchor: from + insert.length };
    this.dispatch(this.state.update({ changes: { from, to, insert }, selection, userEvent }));
  }

  /** Key by key. */
  type(at, text) {
    for (const [index, key] of [...text].entries())
      this.change(at + index, at + index, key, "input.type");
  }

  erase = (from, to) => this.change(from, to, "", "delete.forward");
  paste = (text) => this.change(0, this.state.doc.length, text, "input.paste");

  commandOn(number, run) {
    this.dispatch(this.state.update({ selection: { anchor: this.line(number).from } }));
    this.command(run);
  }
}
