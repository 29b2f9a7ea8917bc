"""The text of a split, compiled, does what the function did. Lifetimes and places are not kept."""

import collections
import itertools
import random
import re
import sys
import textwrap
import unittest

from bridge import OK, SWEEP, TESTS, attempt, diff, dump, load, pyc_of, report, run
from generator import KINDS, Generator
from generator_variants import FinallyGenerator, TightGenerator, WideGenerator
from known import is_known
from recompiling import compiled_text, is_function, standalone
from support import execute, figure, library, printed_by, walk
from test_cases import programs, subject
from test_generated import behaviour, generated

HAND_OVERS = ("call", "driver")
EXTRA_LINES = {"call": 15, "driver": 45}
CALLEE = re.compile(r"(?:program\.t|dict)\(\)(?= argument after \*\*| got multiple values)")
PLACE = re.compile(r"(?:(?<=line )|(?<= at ))\d+")


def entry_of(pyc, function):
    return report("decompile", pyc, function=function)["functions"][0]


def with_text(pyc, function):
    """The module, with that function replaced by its compiled text, which must be exact."""
    module = load(pyc)
    entry = entry_of(pyc, function)
    assert entry["exact"], entry["reason"]
    replaced = list(walk(module))[entry["id"]]

    def rebuilt(code):
        if code is replaced:
            return compiled_text(entry, code)
        constants = [rebuilt(one) if isinstance(one, type(code)) else one for one in code.co_consts]
        return code.replace(co_consts=tuple(constants))

    return rebuilt(module)


def offsets_of(pyc, function, **options):
    points = report("points", pyc, function=function, **options)
    return [point["offset"] for point in points if point["splittable"]]


def resume_text(body, **options):
    source = "def f(x):\n" + textwrap.indent(textwrap.dedent(body), "    ")
    entries = report("decompile", run("split", pyc_of(source), **options).output)["functions"]
    return next(one["text"] for one in entries if "resume_in_f" in one["function"])


class WithManagers(Generator):
    """Its `with` statements get only managers, as a cut one raises another error for the rest."""

    def fill(self, forms, depth):
        return re.sub(r"with \w: pass", "with Gate(False): pass", super().fill(forms, depth))


def kept_output(name, printed):
    """No text keeps line numbers."""
    if name.startswith(("line_", "callee_raises")):
        return re.sub(r"\d+", "", printed)
    return PLACE.sub("", printed)


def kept_behaviour(pyc):
    """A cut call's bad keywords are reported for dict(), and not for the callee."""
    return CALLEE.sub("", repr(behaviour(pyc, places=False, collects=True)))


class Running(unittest.TestCase):
    def test_case_programs_print_the_same(self):
        substituted = 0
        for name, pyc, expected in programs():
            function = subject(pyc)
            for hand_over in (None, *HAND_OVERS):
                manner = {"hand_over": hand_over} if hand_over else {}
                if attempt("split", pyc, **manner).status != OK:  # an async generator, by a call
                    continue
                offsets = offsets_of(pyc, function, **manner)
                chosen = offsets if SWEEP else random.Random(name).sample(offsets, 2)
                for at in [{"at": one} for one in chosen] if hand_over else [{}]:
                    with self.subTest(name, **manner, **at):
                        output = run("split", pyc, function=function, **manner, **at).output
                        found = printed_by(with_text(output, function))
                        if name.startswith("lifetime_"):  # these print when objects are freed
                            continue
                        self.assertEqual(kept_output(name, found), kept_output(name, expected))
                        substituted += 1
        self.assertGreater(substituted, 100)
        figure(f"{substituted} texts of split case programs print the same")

    def check_generated(self, maker, seeds):
        substituted = 0
        for kind, seed in itertools.product(KINDS, range(seeds)):
            pyc = generated(seed, kind, maker=maker)
            expected = kept_behaviour(pyc)
            chance = random.Random(seed)
            for hand_over in HAND_OVERS[kind == "async generator" :]:
                offsets = offsets_of(pyc, "f", hand_over=hand_over)
                for count in 1, min(2, len(offsets)):
                    options = {"at": chance.sample(offsets, count), "hand_over": hand_over}
                    with self.subTest(kind, seed=seed, **options):
                        output = run("split", pyc, function="f", **options).output
                        found = kept_behaviour(dump(with_text(output, "f")))
                        self.assertTrue(found == expected)
                        substituted += 1
        # Two splits under each hand-over, but an async generator has only the driver.
        self.assertEqual(substituted, seeds * 2 * (len(KINDS) * len(HAND_OVERS) - 1))
        figure(f"{substituted} texts of split programs of {maker.__name__} behave the same")

    def test_generated_programs_behave_the_same(self):
        self.check_generated(WithManagers, 150 if SWEEP else 5)

    def test_programs_of_rarer_statements_behave_the_same(self):
        self.check_generated(WideGenerator, 100 if SWEEP else 2)

    def test_programs_of_tightly_nested_blocks_behave_the_same(self):
        self.check_generated(TightGenerator, 100 if SWEEP else 2)

    def test_programs_of_finally_clauses_behave_the_same(self):
        self.check_generated(FinallyGenerator, 100 if SWEEP else 2)

    def test_a_handler_that_is_entered_again_keeps_its_exception_and_context(self):
        source = textwrap.dedent("""
            import sys
            def f(log):
                try:
                    try:
                        try:
                            raise KeyError("first")
                        finally:
                            raise ValueError("second")
                    except ValueError:
                        graph_break()
                        log.append(repr(sys.exc_info()[1]))
                        raise
                except ValueError as error:
                    log.append(repr(error.__context__))
                log.append(repr(sys.exc_info()[1]))
            def main():
                log = []
                try:
                    raise OSError("outer")
                except OSError:
                    f(log)
                return log
        """)
        pyc = pyc_of(source)
        for hand_over in HAND_OVERS:
            for at in offsets_of(pyc, "f", hand_over=hand_over):
                with self.subTest(hand_over, at=at):
                    output = run("split", pyc, function="f", at=at, hand_over=hand_over).output
                    self.assertEqual(
                        execute(with_text(output, "f"))["main"](),
                        ["ValueError('second')", "KeyError('first')", "OSError('outer')"],
                    )

    def test_a_break_at_the_end_of_a_try_keeps_its_finally(self):
        pyc = pyc_of("def f(log):\n try:\n  log.append(1)\n finally:\n  log.append(2)\n return log")
        for at in offsets_of(pyc, "f"):
            output = run("split", pyc, function="f", at=at).output
            self.assertEqual(execute(with_text(output, "f"))["f"]([]), [1, 2], at)

    def test_a_try_that_only_returns_keeps_its_finally(self):
        pyc = pyc_of("def f(log):\n try:\n  return True\n finally:\n  log.append(1)")
        log = []
        self.assertEqual((execute(with_text(pyc, "f"))["f"](log), log), (True, [1]))

    def test_a_guard_and_a_manager_that_is_entered_again(self):
        source = (
            "from contextlib import suppress\n"
            "def f(x):\n with suppress():\n  for n in x:\n   graph_break()\n   x = n\n return x"
        )
        for options in {"with_": "reenter"}, {"guard": "int"}, {"graph_call": True}:
            with self.subTest(options):
                output = run("split", pyc_of(source), **options).output
                self.assertEqual(execute(with_text(output, "f"))["f"]([1, 2]), 2)


class Reading(unittest.TestCase):
    def test_a_loop_finishes_its_turn_and_goes_on(self):
        text = resume_text("for n in x:\n    graph_break()\n    work(n)\nreturn 1")
        self.assertEqual(
            text.split("\n")[1:],
            [
                "    work(n)",
                "    for n in ___stack0:",
                "        graph_break()",
                "        work(n)",
                "    return 1",
            ],
        )

    def test_a_while_with_a_continue_stands_once(self):
        for test in "x.more()", "True":
            loop = [
                f"while {test}:",
                "    if x.skips is None:",
                "        continue",
                "    graph_break()",
            ]
            loop += ["    work(x)"]
            text = resume_text("\n".join(loop))
            self.assertEqual(text.split("\n")[1:], [f"    {line}" for line in ["work(x)", *loop]])

    def test_a_carried_with_is_a_try_with_its_exit_calls(self):
        text = resume_text("with x:\n    graph_break()\n    work()\nreturn 1")
        wanted = """
                work()
            except BaseException as ___error:
                if not ___stack0(type(___error), ___error, ___error.__traceback__):
                    raise
            else:
                ___stack0(None, None, None)
        """
        self.assertIn(textwrap.indent(textwrap.dedent(wanted), "    "), text)

    def test_a_break_in_a_loop_in_a_with_says_when_it_hands_over(self):
        source = "def f(x):\n with x:\n  for n in x:\n   graph_break()\n work(x)\n return x"
        text = entry_of(run("split", pyc_of(source)).output, "f")["text"]
        self.assertIn("if ___hands_over:", text)
        self.assertNotIn("___skip", text)
        self.assertEqual(text.count("work(x)"), 2, text)

    def test_a_driven_loop_can_come_to_its_break_in_a_handler_again(self):
        source = "def f(x):\n for n in x:\n  try: n()\n  except KeyError as e: graph_break(); e()"
        self.assertTrue(
            entry_of(run("split", pyc_of(source), hand_over="driver").output, "f")["exact"]
        )

    def test_a_driven_generator_keeps_the_order_of_its_statements(self):
        source = "def f(x):\n first()\n yield x\n second()\n graph_break()\n yield third()"
        text = entry_of(run("split", pyc_of(source), hand_over="driver").output, "f")["text"]
        self.assertEqual(re.findall(r"first|second|third", text), ["first", "second", "third"])
        self.assertNotIn("___way", text)

    def test_what_only_an_interrupt_would_run_is_left_out(self):
        pyc = pyc_of("def f(x):\n try:\n  graph_break()\n except KeyError:\n  work()")
        for hand_over, tries in ("call", 2), ("driver", 3):
            text = entry_of(run("split", pyc, hand_over=hand_over).output, "f")["text"]
            self.assertLessEqual(text.count("try:"), tries, text)

    def test_the_compilers_copies_and_exits_come_back_as_written(self):
        source = (TESTS / "programs/texts/flow.py").read_text()
        if sys.version_info >= (3, 11):
            source += textwrap.dedent("""
                def groups(items):
                    for item in items:
                        try:
                            work(item)
                        except* KeyError as group:
                            if group:
                                report(group)
                        except* (OSError, ValueError):
                            cleanup()
                        else:
                            work()
            """)
        module = entry_of(pyc_of(source), "@0")
        self.assertNotIn("___", module["text"])
        verdicts = diff(pyc_of(source), dump(standalone(module)))["functions"]
        self.assertEqual([one["function"] for one in verdicts if one["verdict"] != "identical"], [])

    def test_a_chain_of_elifs_stays_one_statement(self):
        arms = "".join(f" elif a == {n}: a = g({n})\n" for n in range(1, 400))
        limit = sys.getrecursionlimit()
        sys.setrecursionlimit(5000)
        try:
            entry = entry_of(pyc_of(f"def f(a):\n if a == 0: a()\n{arms} g(a, a, a, a)"), "f")
        finally:
            sys.setrecursionlimit(limit)
        self.assertTrue(entry["exact"])
        self.assertEqual(entry["text"].count("elif"), 399)


class Library(unittest.TestCase):
    def test_functions_split_at_random_are_exact_and_short(self):
        counts = collections.Counter()
        for name, code, _ in library(12):
            for function in filter(is_function, walk(code)):
                if function.co_name.isidentifier() and "__annotate" not in function.co_name:
                    self.check_function(name, function, counts)
        for hand_over in HAND_OVERS:
            total = counts[hand_over, "all"]
            self.assertGreater(counts[hand_over, "short"] / total, 0.9)
            figure(
                f"of {total} library functions split by {hand_over}, "
                f"{counts[hand_over, 'exact'] / total:.2%} are exact and "
                f"{counts[hand_over, 'short'] / total:.2%} at most twice their lines "
                f"plus {EXTRA_LINES[hand_over]}"
            )

    def check_function(self, name, function, counts):
        pyc = dump(function)
        lines = len(entry_of(pyc, "@0")["lines"])
        for hand_over in HAND_OVERS:
            if attempt("points", pyc, function="@0", hand_over=hand_over).status != OK:
                continue
            offsets = offsets_of(pyc, "@0", hand_over=hand_over)
            if not offsets:
                continue
            at = random.Random(f"{name} {function.co_firstlineno}").choice(offsets)
            output = run("split", pyc, function="@0", at=at, hand_over=hand_over).output
            entry = entry_of(output, "@0")
            counts[hand_over, "all"] += 1
            counts[hand_over, "exact"] += entry["exact"]
            counts[hand_over, "short"] += len(entry["lines"]) <= 2 * lines + EXTRA_LINES[hand_over]
            with self.subTest(name, function=function.co_name, at=at, hand_over=hand_over):
                if entry["exact"]:
                    standalone(entry)
                else:
                    case = f"{name} {function.co_name} by {hand_over}"
                    self.assertTrue(is_known("split library functions", case), entry["reason"])
