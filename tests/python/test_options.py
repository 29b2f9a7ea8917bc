"""What each way of splitting changes, seen by running it."""

import dis
import random
import sys
import unittest
import warnings

from bridge import OK, REFUSED, SWEEP, attempt, load, pyc_of, report, run
from generator import Generator
from known import is_known
from support import execute, named, split, walk

GATE = """
class Gate:
    def __init__(self, name, swallows=False): self.name, self.swallows = name, swallows
    def __enter__(self): log.append("+" + self.name)
    def __exit__(self, kind, error, traceback):
        log.append("-" + self.name + "!" * bool(kind))
        return self.swallows
def note(): log.append("note")
"""


def logged(code, *arguments, fails=False):
    log = []

    def graph_break():
        log.append("break")
        if fails:
            raise KeyError

    try:
        log.append(execute(code, log=log, graph_break=graph_break)["f"](*arguments))
    except KeyError:
        log.append("KeyError")
    return " ".join(map(str, log))


def opnames(code):
    return [
        instruction.opname for inner in walk(code) for instruction in dis.get_instructions(inner)
    ]


class Contexts(unittest.TestCase):
    NESTED = GATE + (
        "def f(x):\n"
        "  with Gate('a', swallows=True), Gate('b'):\n"
        "    return max(1, graph_break() or {1: 2}[x])"
    )

    def test_carried_managers_are_entered_once(self):
        self.assertEqual(logged(split(self.NESTED), 1), "+a +b break -b -a 2")

    def test_reentered_managers_are_entered_three_times(self):
        code = split(self.NESTED, with_="reenter")
        self.assertEqual(logged(code, 1), "+a +b -b -a +a +b break -b -a +a +b -b -a 2")
        self.assertEqual(logged(code, 0), "+a +b -b -a +a +b break -b -a +a +b -b! -a! None")
        self.assertEqual(logged(code, 1, fails=True), "+a +b -b -a +a +b break -b! -a! None")

    def test_a_manager_in_a_local_is_made_again(self):
        source = GATE + "def f():\n  gate = Gate('a')\n  graph_break()\n  with gate: graph_break()"
        code = split(source, with_="reenter")
        self.assertEqual(logged(code), "break +a -a +a break -a +a -a None")
        crossings = report("split", pyc_of(source), with_="reenter")["splits"][0]["pieces"][1][
            "resume"
        ]["crossings"]
        self.assertIn("Gate, to make the manager again", [one["what"] for one in crossings])

    def test_a_manager_that_cannot_be_rebuilt_is_refused(self):
        for manager in "x", "Gate(x)":
            result = attempt(
                "split", pyc_of(f"def f(x):\n  with {manager}: graph_break()"), with_="reenter"
            )
            self.assertEqual(result.status, REFUSED)
            self.assertIn("line 2 cannot be rebuilt", result.message)

    def test_generated_programs_differ_only_in_enters_and_exits(self):
        from test_generated import behaviour

        for seed in range(600 if SWEEP else 40):
            source = (
                Generator(seed)
                .program()
                .replace('t("enter")', "1")
                .replace('t("exit", kind)', "pass")
            )
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                pyc = pyc_of(source)
            points = report("points", pyc, function="f", with_="reenter")
            offsets = [point["offset"] for point in points if point["splittable"]]
            for count in 1, 3, 20:
                at = random.Random(seed).choices(offsets, k=count)
                with self.subTest(seed=seed, at=at):
                    result = attempt("split", pyc, function="f", at=at, with_="reenter")
                    if result.status != OK and is_known("refused splits", f"reenter {seed}"):
                        continue
                    self.assertEqual(result.status, OK, result.message)
                    self.assertTrue(behaviour(result.output) == behaviour(pyc))


class Wrappers(unittest.TestCase):
    CAUGHT = (
        GATE
        + "def f():\n  try: return max(1, graph_break() or 2)\n  except KeyError: return 'caught'\n"
    )

    def test_the_guard_runs_only_on_an_exception(self):
        code = split(self.CAUGHT, guard="note")
        self.assertEqual(logged(code), "break 2")
        self.assertEqual(logged(code, fails=True), "break note caught")

    def test_a_template_goes_around_the_break(self):
        template = (
            "def wrap():\n"
            "  word = 'out'\n"
            "  log.append('in')\n"
            "  try: BREAK\n"
            "  finally: log.append(word)"
        )
        code = split(self.CAUGHT + template, around="wrap")
        self.assertEqual(logged(code), "in break out 2")
        self.assertEqual(logged(code, fails=True), "in break out caught")

    @unittest.skipIf(sys.version_info < (3, 12), "comprehensions are functions of their own")
    def test_no_template_goes_where_a_comprehension_hides_a_variable(self):
        pyc = pyc_of("def wrap(): BREAK\ndef f(a): return [a for a in a]")
        (code,) = named(load(pyc), "f")
        hides = next(i for i in dis.get_instructions(code) if i.opname == "LOAD_FAST_AND_CLEAR")
        result = attempt("split", pyc, function="f", at=hides.offset, around="wrap")
        self.assertIn("hides or restores a variable", result.message)


class Frames(unittest.TestCase):
    STACK = (
        "import sys\n"
        "def stack():\n"
        "  frame, names = sys._getframe(1), []\n"
        "  while frame.f_code.co_filename == '<test>':\n"
        "    names.append(frame.f_code.co_name.removeprefix('torch_dynamo_resume_in_'))\n"
        "    frame = frame.f_back\n"
        "  return names\n"
    )

    def test_a_nested_break_splits_every_caller(self):
        source = self.STACK + (
            "class K:\n  def h(self, x, *, y=1):\n    graph_break()\n    return stack() + [x + y]\n"
            "def g(x): return K().h(x)\ndef f(): return g(1)"
        )
        result = execute(split(source, nested=True))["f"]()
        self.assertEqual(result, ["h_at_10", "g_at_12", "f_at_13", "f", 2])

    def test_a_nested_call_that_reaches_something_else_is_left_alone(self):
        source = "def g(): graph_break()\ndef f(g): return g() + 1"
        self.assertEqual(execute(split(source, nested=True))["f"](lambda: 4), 5)

    def test_a_nested_break_frees_nothing_early(self):
        source = (
            "class D:\n"
            "  def __del__(self): log.append('freed')\n"
            "def g():\n"
            "  kept = D()\n"
            "  graph_break()\n"
            "  log.append('end')\n"
            "def f(): g()"
        )
        self.assertEqual(logged(split(source, nested=True)), "break end freed None")

    def test_the_graph_call_runs_the_code_before_the_break(self):
        source = (
            self.STACK + "def f(x):\n  a = stack() + [x]\n  return [x, a + [1], graph_break(), a]"
        )
        result = execute(split(source, graph_call=True))["f"](7)
        self.assertEqual(
            result, [7, ["__compiled_fn_1", "f", 7, 1], None, ["__compiled_fn_1", "f", 7]]
        )

    def test_frames_do_not_grow_with_iterations(self):
        source = self.STACK + (
            "def f():\n"
            "  for n in range(3000):\n"
            "    graph_break()\n"
            "    graph_break()\n"
            "  return len(stack())"
        )
        self.assertEqual(execute(split(source))["f"](), 3)

    def test_converging_paths_share_their_resume_functions(self):
        source = (
            "def f(x):\n"
            + "  if x % 2: graph_break()\n  else: graph_break()\n  x //= 2\n" * 40
            + "  return x"
        )
        code = split(source)
        self.assertEqual(len(named(code, "torch_dynamo")), 80)
        self.assertEqual(execute(code)["f"](5 << 40 | 12345), 5)


class Passes(unittest.TestCase):
    SOURCE = """
class A(list):
  def f(self, a, b):
    a, b = b, a + b
    self[a:b] = self[b:a]
    try:
      if a is None: super().clear()
    except KeyError as error: pass
    return self.count(a)
"""

    def test_each_pass_removes_its_instructions(self):
        pyc = pyc_of(self.SOURCE)
        for name, gone in [
            ("plain-calls", "_METHOD"),
            ("none-jumps", "_NONE"),
            ("slices", "BINARY_SLICE"),
            ("slices", "STORE_SLICE"),
            ("unfuse", "FAST_LOAD"),
            ("unfuse", "FAST_STORE"),
        ]:
            after = opnames(load(run("rewrite", pyc, passes=name).output))
            self.assertEqual([op for op in after if gone in op], [])
        self.assertNotIn("NULL|self", run("dis", run("rewrite", pyc).output).report)

    def test_return_markers_come_and_go(self):
        pyc = pyc_of(self.SOURCE)
        marked = run("rewrite", pyc, passes="mark-returns").output
        before, after = opnames(load(pyc)), opnames(load(marked))
        self.assertEqual(
            after.count("NOP") - before.count("NOP"), sum("RETURN" in op for op in before)
        )
        self.assertEqual(load(run("rewrite", marked, passes="unmark-returns").output), load(pyc))

    def test_lines_are_propagated(self):
        def lineless(pyc):
            return [
                span
                for span in named(load(pyc), "f")[0].co_lines()
                if span[2] is None and span[0] > 2
            ]

        pyc = pyc_of(self.SOURCE)
        self.assertTrue(lineless(pyc))
        self.assertEqual(lineless(run("rewrite", pyc, passes="propagate-lines").output), [])

    def test_dead_code_and_pointless_jumps_go(self):
        jump = "JUMP_FORWARD" if sys.version_info >= (3, 11) else "JUMP_ABSOLUTE"
        text = f"code @0 f\n{jump} on\nLOAD_CONST 1\non: LOAD_CONST 2 at 1\nRETURN_VALUE"
        pyc = run(
            "asm",
            "opsplit-assembly 1\npython {}.{}\n".format(*sys.version_info).encode() + text.encode(),
        ).output
        self.assertEqual(len(opnames(load(run("rewrite", pyc, passes="dead-code").output))), 3)
        self.assertEqual(opnames(load(run("rewrite", pyc).output)), ["LOAD_CONST", "RETURN_VALUE"])
