// Workers that answer late and out of order. A report says what it was made from.
import { learnOptions, optionsOf } from "../../web/src/engine/request";

const DELAYS = [1, 40, 5, 450, 15, 120, 3];

export function fakeEngine() {
  let answers = 0;
  const later = (value) =>
    new Promise((answer) => setTimeout(answer, DELAYS[answers++ % DELAYS.length], value));
  const names = ["function", "line", "skip-marker", "nested"];
  learnOptions({ options: names.map((name) => ({ name, commands: ["explore"] })) });
  return {
    start: async () => {},
    isLog: async (text) => text.startsWith("ORIGINAL BYTECODE"),
    isSameCode: async () => true,
    compile(python, source) {
      const isJoined = /\) +s\d/.test(source);
      return later(isJoined ? { message: "SyntaxError" } : Buffer.from(`${python} ${source}`));
    },
    async exploreSource(request, python) {
      const pyc = await this.compile(python, request.key.input);
      return "message" in pyc ? pyc : this.exploreModule(request, pyc);
    },
    exploreRecord: () => later({ message: "no log is read here" }),
    exploreModule({ doc, key, view, python }, pyc) {
      const madeFrom = { code: Buffer.from(pyc).toString(), options: optionsOf(view) };
      const report = {
        python,
        function: "f",
        functions: [],
        breaks: [],
        pieces: [],
        runnable: true,
        madeFrom,
      };
      const edits = view.assembly.map((stored) => ({ stored, isApplied: true }));
      return later({ doc, key, view, input: pyc, report, found: [], edits });
    },
  };
}

/** Each program prints what it was made from. */
export const fakeExecutor = {
  async execute({ programs }, control) {
    await new Promise((wake) => setTimeout(wake, 100));
    const outputs = programs.map(({ outcome, call }) =>
      JSON.stringify([outcome.report.madeFrom, call]),
    );
    control.update({ transcripts: outputs.map((output) => ({ output, steps: [] })) });
  },
  annotate: async () => {},
  prepare() {},
};
