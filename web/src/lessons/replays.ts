// Two kinds of fault that TorchDynamo had on Python 3.11, in assembly text.
import type { Lesson } from "./lesson";

const indented = (text: string): string => text.replace(/^(?=.)/gm, "    ");

/** A head that runs `start`, and passes the locals in `passed` to a resume function of `rest`. */
function split(line: number, start: string, passed: string[], rest: string): string {
  const head = `${start}
PUSH_NULL
LOAD_CONST @1
MAKE_FUNCTION 0
${passed.map((name) => `LOAD_FAST ${name}`).join("\n")}
PRECALL ${passed.length}
CALL ${passed.length}
RETURN_VALUE`;
  return `opsplit-assembly 1
python 3.11

code @0 f
  arguments 1 0 0
  variable x
    RESUME 0 at 1
${indented(head)}

code @1 torch_dynamo_resume_in_f_at_${line}
  line ${line}
  arguments ${passed.length} 0 0
${passed.map((name) => `  variable ${name}`).join("\n")}
    RESUME 0 at ${line}
${indented(rest)}
`;
}

const BREAK = "PRECALL 0\nCALL 0";

export const REPLAYS: Lesson[] = [
  {
    id: "null-timing",
    title: "A real fault: a NULL at the wrong moment",
    setting:
      "The call to `round` is pending at the break. Its NULL cannot be passed as an argument, so the prologue must push it again. PyTorch's pull request 96504 fixed the moment at which that was done.",
    claim:
      "Pushed one load too late, the NULL lies where 3.11 expects the callable, and the interpreter would crash. The verifier sees that, so only the fixed code can be run.",
    view: {
      source: "def f(x):\n    return round(x, graph_break())\n",
      python: ["3.11"],
      call: "f(2.7)",
      panel: "text",
    },
    replay: {
      broken: "LOAD_FAST ___stack0  # round\nPUSH_NULL\nLOAD_FAST ___stack1  # x",
      fixed: "PUSH_NULL\nLOAD_FAST ___stack0  # round\nLOAD_FAST ___stack1  # x",
      text: (passage) =>
        split(
          2,
          `LOAD_GLOBAL round at 2\nSTORE_FAST ___stack0\nLOAD_FAST x\nSTORE_FAST ___stack1\nLOAD_GLOBAL graph_break flags 1\n${BREAK}\nSTORE_FAST ___stack2`,
          ["___stack0", "___stack1", "___stack2"],
          `${passage}\nLOAD_FAST ___stack2\nPRECALL 2\nCALL 2\nRETURN_VALUE`,
        ),
    },
  },
  {
    id: "offset-index",
    title: "A real fault: offset ÷ 2 is no index",
    setting:
      "TorchDynamo cleared the lines of the instructions before the resume point, and found them as the first offset ÷ 2. That held until 3.11 added caches. Pull request 103525 fixed it.",
    claim:
      "Here the resume point is at offset 28 but is instruction 4, so clearing 14 takes the lines of the whole rest. The broken code verifies and raises the right error, but its traceback blames line 2 instead of 3. Run both.",
    view: {
      source: "def f(x):\n    graph_break()\n    return 1 / x\n",
      python: ["3.11"],
      call: "f(0)",
      panel: "text",
    },
    replay: {
      broken: "LOAD_CONST 1  at 2\nLOAD_FAST x   at 2\nBINARY_OP 11  at 2",
      fixed: "LOAD_CONST 1  at 3\nLOAD_FAST x   at 3\nBINARY_OP 11  at 3",
      text: (passage) =>
        split(
          2,
          `LOAD_GLOBAL graph_break flags 1 at 2\n${BREAK}\nSTORE_FAST ___stack0`,
          ["___stack0", "x"],
          `LOAD_FAST ___stack0\nPOP_TOP\n${passage}\nRETURN_VALUE`,
        ),
    },
  },
];
