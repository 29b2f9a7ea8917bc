import type { Lesson } from "./lesson";

const GATE = `class Gate:
    def __enter__(self):
        print("enter")

    def __exit__(self, *error):
        print("exit")


def f():
    with Gate():
        graph_break()
`;

export const SPLITS: Lesson[] = [
  {
    id: "split",
    title: "A first split",
    setting:
      "At a break the function is cut in two. The head runs up to it, then calls a resume function with all that the rest still needs.",
    question: { ask: "which local is not passed on?", choices: ["x", "y", "a"], answer: "x" },
    claim:
      "Nothing reads `x` after the break, so it is dead. `a` and `y` cross, and so does the call's own result, as `___stack0`. The two lists before them, `__nested_resume_fns` and `__nested_frame_values`, are how TorchDynamo resumes functions that this one called; here they are empty. Step through to see the real values at the hand-over.",
    view: {
      source: "def f(x, y):\n    a = x + 1\n    graph_break()\n    return a * y\n",
      python: ["3.12"],
      call: "f(2, 5)",
      panel: "crossings",
    },
  },
  {
    id: "python",
    title: "The split as Python",
    setting:
      "Any bytecode can be shown as Python. Here the break is in the middle of a call, so `max` and `x` are already on the stack.",
    question: {
      ask: "what do the values on the stack become in the resume function?",
      choices: ["globals", "parameters"],
      answer: "parameters",
    },
    claim:
      "The head stores them as `___stack0` and so on, and passes them on. The resume function finishes the call with them. Switch to Instructions to see the rows that say the same.",
    view: {
      source: "def f(x):\n    return max(x, graph_break() or 0)\n",
      python: ["3.12"],
      call: "f(1)",
      show: "python",
    },
  },
  {
    id: "branch",
    title: "A branch",
    setting:
      "TorchDynamo breaks at an `if` whose outcome depends on a tensor. Here the break is on the jump of line 2.",
    question: { ask: "how many resume functions are made?", choices: ["1", "2", "3"], answer: "2" },
    claim:
      "The head runs the jump itself, and each way out has a resume function of its own. They take different locals: one needs `a`, and the other `b`.",
    view: {
      source: "def f(test, a, b):\n    if test:\n        return a\n    return b\n",
      python: ["3.12"],
      lines: [2],
      call: "f(0, 'yes', 'no')",
      panel: "crossings",
    },
  },
  {
    id: "with",
    title: "with, carried and re-entered",
    setting:
      "A `with` block keeps its manager's `__exit__` on the stack. opsplit can carry that across, or leave the block and enter a new manager, as is set here. TorchDynamo does that for torch's own managers, such as `no_grad`. Inside any other, such as this one, it gives up.",
    question: {
      ask: "how often is “enter” printed when re-entering?",
      choices: ["1", "2", "3"],
      answer: "3",
    },
    claim:
      "Once in the head, once around the breaking instruction, and once in the resume function. Run it; then switch off Re-enter contexts, under Options, and the two programs agree.",
    view: { source: GATE, python: ["3.12"], with: "reenter", call: "f()" },
  },
  {
    id: "cells",
    title: "Cells",
    setting:
      "A variable that an inner function uses lives in a cell, which both functions point to.",
    question: {
      ask: "how does `count` reach the resume function?",
      choices: ["as an argument", "in the closure"],
      answer: "in the closure",
    },
    claim:
      "Passing its value would make a copy, and `bump` would go on changing the old cell. So the cell itself is shared, and `count` becomes a free variable of the resume function.",
    view: {
      source:
        "def f():\n    count = 0\n\n    def bump():\n        nonlocal count\n        count += 1\n\n    graph_break()\n    bump()\n    return count\n",
      panel: "crossings",
      python: ["3.12"],
      call: "f()",
    },
  },
  {
    id: "loops",
    title: "Loops",
    setting:
      "TorchDynamo gives up on a break inside a loop. opsplit passes the iterator across, and the resume function holds the whole loop.",
    question: {
      ask: "over 1,000 turns, how often is a resume function called?",
      choices: ["once", "1,000 times"],
      answer: "once",
    },
    claim:
      "The jump back leads above the break, and from then on the break is a plain call. Otherwise each turn would add a frame. This function counts its own frames, so the runs differ: the split has one more, the resume function's.",
    view: {
      source:
        'import traceback\n\n\ndef f():\n    for turn in range(1000):\n        graph_break()\n    return str(traceback.extract_stack()).count("<source>")\n',
      python: ["3.12"],
      call: "f()",
    },
  },
  {
    id: "generators",
    title: "Generators and the driver",
    setting:
      "A generator must keep its own frame to suspend in, so it cannot hand over by a call. Its head becomes a driver: a small loop that runs each part, and gets back the next part and its state.",
    question: {
      ask: "where does the split function yield?",
      choices: ["in the driver", "in the resume function"],
      answer: "in the driver",
    },
    claim:
      "The parts are plain functions, which ask the driver to suspend for them. A break in a loop now hands over on every turn, and the stack stays flat. “Split by a driver” does the same for any function.",
    view: {
      source: "def f():\n    for n in range(3):\n        graph_break()\n        yield n\n",
      python: ["3.12"],
      call: "list(f())",
    },
  },
];
