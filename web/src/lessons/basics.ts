import type { Lesson } from "./lesson";

export const BASICS: Lesson[] = [
  {
    id: "machine",
    title: "A stack machine",
    setting:
      "Python does not run your text. It compiles it to small instructions, which work on a pile of values: the stack. Some put a value on top; others take values off, and put their result back.",
    question: {
      ask: "what is on the stack just before `f(2, 3)` returns?",
      choices: ["2 and 3", "5", "nothing"],
      answer: "5",
    },
    claim:
      "Press Step through, then Forward, and watch the real values: `2` and `3` are pushed, the addition pops both and pushes `5`, and the return takes that away.",
    view: { source: "def f(a, b):\n    return a + b\n", python: ["3.12"], call: "f(2, 3)" },
  },
  {
    id: "stack",
    title: "The value stack",
    setting:
      "CPython has no registers. Each instruction takes its operands from the top of a stack, and puts its result there.",
    question: {
      ask: "how many values are on the stack at its deepest in `a + b * c`?",
      choices: ["2", "3", "4"],
      answer: "3",
    },
    claim:
      "All three names are loaded before the first operator runs, because `*` binds tighter. Choose each instruction in turn and watch the stack; the Fields panel gives the depth as `co_stacksize`.",
    view: {
      source: "def f(a, b, c):\n    return a + b * c\n",
      python: ["3.12"],
      call: "f(1, 2, 3)",
      panel: "fields",
    },
  },
  {
    id: "null",
    title: "Calls and NULL",
    setting:
      "From 3.11 a call takes two slots under its arguments: a method and its `self`, or a callable and a NULL, which is no Python object.",
    question: {
      ask: "on 3.13, where does the NULL lie?",
      choices: ["below the callable", "above the callable"],
      answer: "above the callable",
    },
    claim:
      "3.10 has no NULL here. 3.12 pushes it before `g`, and 3.13 after, where `self` would be. Choose each version's call instruction to compare the stacks.",
    view: {
      source: "def f(g, x):\n    return g(x)\n",
      python: ["3.10", "3.12", "3.13"],
      call: "f(abs, -1)",
    },
  },
  {
    id: "specialisation",
    title: "Specialisation",
    setting:
      "From 3.11 the interpreter watches what an instruction meets, and swaps in a faster form for those types while the program runs.",
    question: {
      ask: "after 100 turns over whole numbers, what has the multiplication become?",
      choices: ["BINARY_OP", "BINARY_OP_MULTIPLY_INT"],
      answer: "BINARY_OP_MULTIPLY_INT",
    },
    claim:
      "Press Run, then switch on “Show counts and specialised instructions” under the output. Each row says how often it ran. Change the call to `f(0.5)`, and the same row is specialised for floats, or not at all.",
    view: {
      source:
        "def f(x):\n    total = 0\n    for _ in range(100):\n        total += x * x\n    return total\n",
      python: ["3.12"],
      call: "f(3)",
    },
  },
  {
    id: "exceptions",
    title: "Exception tables",
    setting:
      "A `try` must tell the interpreter where its handler is. 3.10 does so as it runs, with `SETUP_FINALLY` and `POP_BLOCK`.",
    question: {
      ask: "what does 3.11 execute on entering the `try`?",
      choices: ["SETUP_FINALLY", "only a NOP"],
      answer: "only a NOP",
    },
    claim:
      "From 3.11 the ranges live in a table that is read only when something is raised. Hover an entry to light the instructions that it covers, and switch on Bytes to see its four varints.",
    view: {
      source:
        "def f(text):\n    try:\n        return int(text)\n    except ValueError:\n        return 0\n",
      python: ["3.10", "3.11"],
      call: "f('x')",
    },
  },
  {
    id: "lines",
    title: "Line tables",
    setting:
      "Tracebacks and debuggers map an offset back to the source through the line table. From 3.11 it has columns too.",
    question: { ask: "do its line numbers only ever go up?", choices: ["yes", "no"], answer: "no" },
    claim:
      "The arguments on lines 3 and 4 are loaded first, and then the call goes back to line 2. The table stores each line as a signed step from the one before: look for the negative one among its bytes.",
    view: {
      source: "def f(a, b):\n    return max(\n        a,\n        b,\n    )\n",
      python: ["3.12"],
      tableBytes: true,
    },
  },
];
