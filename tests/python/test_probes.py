"""The stepper's probes: that they change nothing, and see what CPython's own tracing sees."""

import json
import runpy
import sys
import unittest

from bridge import TESTS, load, pyc_of, run
from generator import KINDS
from support import execute, printed_by, walk
from test_cases import programs
from test_generated import behaviour, generated

recorder = runpy.run_path(str(TESTS.parent / "web/src/run/recorder.py"))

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


def probed(pyc, probes="steps"):
    """The code with probes in every function, its sites, its recorder, and what that sends to."""
    functions = [f"@{number}" for number, _ in enumerate(walk(load(pyc)))][1:]
    result = run("probe", pyc, function=functions, probes=probes, json=True)
    sites = json.loads(result.report)["sites"]
    taking = recorder["Recorder"]([[] for _ in sites], Host())
    return taking.put_into(load(result.output)), sites, taking


class Probes(unittest.TestCase):
    def test_programs_print_the_same(self):
        for name, pyc, expected in programs():
            with self.subTest(name):
                self.assertEqual(printed_by(probed(pyc)[0]), expected)

    def test_generated_programs_behave_the_same(self):
        for kind in KINDS:
            for seed in range(6):
                pyc = generated(seed, kind)
                with self.subTest(seed=seed, kind=kind):
                    found = behaviour(pyc, lifetimes=True, loader=lambda one: probed(one)[0])
                    self.assertTrue(found == behaviour(pyc, lifetimes=True))

    @unittest.skipIf(sys.platform == "emscripten" and sys.version_info < (3, 11), "it skips events")
    def test_the_steps_are_those_that_tracing_gives(self):
        traced = []

        def trace(frame, event, _):
            frame.f_trace = trace
            frame.f_trace_opcodes = True
            if event == "opcode":
                traced.append(frame.f_lasti)
            return trace

        f = execute(LOOP)["f"]
        sys._getframe().f_trace_opcodes = True
        sys.settrace(trace)
        f(3)
        sys.settrace(None)
        code, sites, taking = probed(pyc_of(LOOP))
        execute(code)["f"](3)
        offsets = [at for step in taking.host.steps for at in sites[step["site"]]["offsets"]]
        known = {at for site in sites for at in site["offsets"]}
        # Tracing has no event for the NOT_TAKEN after a branch, and ends a loop in its own way.
        self.assertGreater(len(traced), 40)
        self.assertEqual(
            [at for at in offsets if at in traced], [at for at in traced if at in known]
        )

    def test_values_and_counts(self):
        code, sites, taking = probed(pyc_of(LOOP))
        execute(code)["f"](2)
        values = [step["values"] for step in taking.host.steps]
        self.assertIn(["2", "1", "<function max>"], [one[:3] for one in values])
        self.assertEqual(values[-1][-1], "{0}")
        self.assertIn("ZeroDivisionError", str([step["handling"] for step in taking.host.steps]))
        code, sites, counting = probed(pyc_of(LOOP), "counts")
        execute(code)["f"](2)
        self.assertEqual((counting.counts, counting.host.steps), (taking.counts, []))

    def test_showing_a_value_runs_none_of_its_code(self):
        names = execute(
            "import dataclasses\n"
            "def fail(*_): raise SystemExit\n"
            "class Meta(type): __eq__ = __repr__ = __getattribute__ = fail\n"
            "class Loud(metaclass=Meta): __repr__ = __getattribute__ = __len__ = fail\n"
            "Point = dataclasses.make_dataclass('Point', 'xy', namespace={'__repr__': fail})\n"
            "value = [Loud(), Loud, Point(1, {2})]"
        )
        shown = recorder["show"](names["value"])
        self.assertEqual(shown, "[<Loud>, <class Loud>, Point(x=1, y={…})]")
        self.assertIn("39, … 60 more]", recorder["show"](list(range(100))))
