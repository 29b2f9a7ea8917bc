"""The stepper's probes: that they change nothing, and see what CPython's own tracing sees."""

import collections
import dis
import json
import sys
import unittest

from bridge import SWEEP, TESTS, load, pyc_of, run
from generator import KINDS
from support import execute, printed_by, walk
from test_cases import programs
from test_generated import behaviour, generated

sys.path.append(str(TESTS.parent / "web/src/run"))
import recorder  # noqa: E402
from values import show  # noqa: E402

LOOP = """
def f(n):
    total = 0
    for i in range(n):
        try:
            total += max(i, 2) // i
        except ZeroDivisionError:
            seen = {i}
    return total
"""


class Host:
    def __init__(self):
        self.steps = []

    def record(self, text):
        self.steps += json.loads(text)


def with_probes(pyc, probes):
    functions = [f"@{number}" for number, _ in enumerate(walk(load(pyc)))][1:]
    result = run("probe", pyc, function=functions, probes=probes, json=True)
    return load(result.output), json.loads(result.report)


def probed(pyc):
    """The code with probes in every function, its sites, and the steps that it records."""
    code, report = with_probes(pyc, "steps")
    host = Host()
    taking = recorder.Recorder([{**site, "cells": []} for site in report["sites"]], host)
    return recorder.put_into(code, taking), report["sites"], host.steps


def counted(pyc):
    code, report = with_probes(pyc, "counts")
    counts = recorder.Counts([0] * len(report["sites"]))
    return recorder.put_into(code, counts), report, counts


def counts_of(source, use):
    """For each instruction of f: its name, and its count or the reason why it has none."""
    code, report, counts = counted(pyc_of(source))
    use(execute(code)["f"])
    sites = zip(report["sites"], counts, strict=True)
    found = {at: count for site, count in sites for at in site["offsets"]}
    found |= {one["offset"]: one["reason"] for one in report["uncounted"]}
    instructions = dis.get_instructions(execute(source)["f"])
    return {one.offset: (one.opname, found.get(one.offset)) for one in instructions}


def traced_offsets(f, *arguments):
    traced = []

    def trace(frame, event, _):
        frame.f_trace = trace
        frame.f_trace_opcodes = True
        if event == "opcode":
            traced.append(frame.f_lasti)
        return trace

    sys._getframe().f_trace_opcodes = True
    sys.settrace(trace)
    f(*arguments)
    sys.settrace(None)
    return traced


needs_tracing = unittest.skipIf(
    sys.platform == "emscripten" and sys.version_info < (3, 11), "it skips events"
)


def in_turns(items):
    """Probed code is slow. Outside the sweep, each version takes every third."""
    return list(items) if SWEEP else list(items)[sys.version_info.minor % 3 :: 3]


class Probes(unittest.TestCase):
    def test_programs_print_the_same(self):
        for name, pyc, expected in in_turns(programs()):
            with self.subTest(name):
                self.assertEqual(printed_by(probed(pyc)[0]), expected)
                self.assertEqual(printed_by(counted(pyc)[0]), expected)

    def test_split_generators_print_the_same(self):
        for path in in_turns(sorted((TESTS / "programs/driver_cases").glob("*generator*.py"))):
            pyc = pyc_of(path.read_text())
            for way in "call", "driver":
                split = run("split", pyc, hand_over=way).output
                expected = printed_by(load(split))
                with self.subTest(path.name, way=way):
                    self.assertEqual(printed_by(probed(split)[0]), expected)
                    self.assertEqual(printed_by(counted(split)[0]), expected)

    def test_generated_programs_behave_the_same(self):
        for kind in KINDS:
            for seed in in_turns(range(6)):
                pyc = generated(seed, kind)
                expected = behaviour(pyc, lifetimes=True)
                for loader in (lambda one: probed(one)[0], lambda one: counted(one)[0]):
                    with self.subTest(seed=seed, kind=kind):
                        self.assertTrue(behaviour(pyc, lifetimes=True, loader=loader) == expected)

    @needs_tracing
    def test_the_steps_are_those_that_tracing_gives(self):
        traced = traced_offsets(execute(LOOP)["f"], 3)
        code, sites, steps = probed(pyc_of(LOOP))
        execute(code)["f"](3)
        offsets = [at for step in steps for at in sites[step["site"]]["offsets"]]
        known = {at for site in sites for at in site.get("offsets", [])}
        # Tracing has no event for the NOT_TAKEN after a branch, and ends a loop in its own way.
        self.assertGreater(len(traced), 40)
        self.assertEqual(
            [at for at in offsets if at in traced], [at for at in traced if at in known]
        )

    def test_values(self):
        code, _, steps = probed(pyc_of(LOOP))
        execute(code)["f"](2)
        values = [step["values"] for step in steps]
        self.assertIn(["2", "1", "<function max>"], [one[:3] for one in values])
        self.assertEqual(values[-1][-1], "{0}")
        self.assertIn("ZeroDivisionError", str([step["handling"] for step in steps]))

    def test_each_frame_has_its_own_number(self):
        source = "def f(n):\n    while True:\n        yield n\n        n += 1"
        code, _, steps = probed(pyc_of(source))
        f = execute(code)["f"]
        for starts in (0, 100), (200, 300):  # the second pair gets the memory of the first
            list(zip(range(3), *map(f, starts), strict=False))
        hundreds = {
            (step["frames"][0], int(step["values"][-1]) // 100)
            for step in steps
            if step["values"][-1].isdigit()
        }
        self.assertEqual(hundreds, {(0, 0), (1, 1), (2, 2), (3, 3)})

    def test_an_exception_is_seen_as_it_leaves_each_frame(self):
        code, sites, steps = probed(pyc_of("def g(): return {}['k']\ndef f(): return g()"))
        with self.assertRaises(KeyError):
            execute(code)["f"]()
        escapes = [step for step in steps if sites[step["site"]]["when"] == "escape"]
        self.assertEqual(
            [(step["frames"], step["values"]) for step in escapes],
            [([1, 0], ["KeyError('k')"]), ([0], ["KeyError('k')"])],
        )


class Counts(unittest.TestCase):
    @needs_tracing
    def test_they_are_those_that_tracing_gives(self):
        traced = collections.Counter(traced_offsets(execute(LOOP)["f"], 3))
        counts = counts_of(LOOP, lambda f: f(3))
        comparable = [at for at in traced if counts[at][0] != "END_FOR"]
        self.assertGreater(len(comparable), 25)
        for at in comparable:
            self.assertEqual(counts[at][1], traced[at], counts[at][0])

    def test_every_instruction_has_a_count_or_a_reason(self):
        source = (
            "def f(n):\n    while n:\n        n -= 1\n        yield n\n"
            "    for x in 'ab':\n        pass\n    yield from 'abc'\n"
        )
        counts = list(counts_of(source, lambda f: list(f(3))).values())
        self.assertEqual([name for name, count in counts if count is None], [])

        def first(opname, nth=0):
            return [count for name, count in counts if name == opname][nth]

        self.assertEqual((first("YIELD_VALUE"), first("FOR_ITER")), (3, 3))
        if "RESUME" in dis.opmap:
            self.assertEqual((first("RESUME", -3), first("RESUME", -2)), (1, 3))
            self.assertIn("wait", first("SEND"))
        if "END_FOR" in dis.opmap:
            self.assertIn("jumps past", first("END_FOR"))
        if "POP_ITER" in dis.opmap:
            self.assertEqual(first("POP_ITER"), 1)


class Values(unittest.TestCase):
    def test_showing_a_value_runs_none_of_its_code(self):
        names = execute(
            "import collections, dataclasses\n"
            "def fail(*_): raise SystemExit\n"
            "loud = dict.fromkeys('__repr__ __getattribute__ __len__ __iter__ __bool__ "
            "__getitem__ items keys'.split(), fail)\n"
            "class Meta(type): __eq__ = __repr__ = __getattribute__ = fail\n"
            "Loud = Meta('Loud', (), loud)\n"
            "Point = dataclasses.make_dataclass('Point', 'xy', namespace={'__repr__': fail})\n"
            "value = [Loud(), Loud, Point(1, {2})]\n"
            "pairs = [(list, [1]), (dict, {1: 2}), (str, 'a'), (int, 7), (collections.deque, [1]),"
            " (collections.OrderedDict, {1: 2}), (bytearray, b'a'), (tuple, [1])]\n"
            "heirs = [Meta('H', (base,), loud)(given) for base, given in pairs]"
        )
        self.assertEqual(show(names["value"]), "[<Loud>, <class Loud>, Point(x=1, y={…})]")
        self.assertEqual(
            show(names["heirs"]),
            "[H([1]), H({1: 2}), H('a'), H(7), H([1]), H({1: 2}), H(b'a'), H((1,))]",
        )
        self.assertIn("39, … 60 more]", show(list(range(100))))

    def test_the_standard_library_is_shown_with_its_contents(self):
        names = execute(
            "from collections import *\nfrom fractions import Fraction\n"
            "from decimal import Decimal\nimport enum\n"
            "ordered = OrderedDict(a=1, b=2); ordered.move_to_end('a')"
        )
        for expression, text in {
            "deque([1, 2])": None,
            "Counter({'a': 2})": None,
            "Fraction(1, 3)": None,
            "Decimal('1.5')": None,
            "bytearray(b'ab')": None,
            "frozenset({1})": None,
            "slice(1, None, 2)": None,
            "[set(), frozenset(), (), {}, (1,)]": None,
            "namedtuple('P', 'x y')(1, 2)": "P(x=1, y=2)",
            "defaultdict(list, a=1)": "defaultdict({'a': 1})",
            "ordered": "OrderedDict({'b': 2, 'a': 1})",
            "{1: 2}.items()": "dict_items([(1, 2)])",
            "enum.IntEnum('Colour', 'RED').RED": "Colour.RED",
        }.items():
            self.assertEqual(show(eval(expression, names)), text or expression)
