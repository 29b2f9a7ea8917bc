"""Each program must print the same however it is rewritten."""

import re
import sys
import unittest

from bridge import REFUSED, TESTS, attempt, load, pyc_of, report, run
from support import execute, printed_by

OPTIONS = [{}, {"graph_call": True}, {"nested": True}, {"passes": "all", "guard": "int"}]


def programs():
    for path in sorted(TESTS.glob("programs/*cases/*.py")):
        needs = re.search(r"_py3(\d+)$", path.stem)
        if not needs or int(needs[1]) <= sys.version_info.minor:
            pyc = pyc_of(path.read_bytes(), path.name)
            yield path.stem, pyc, printed_by(load(pyc))


def subject(pyc):
    return execute(load(pyc))["f"].__qualname__


class Cases(unittest.TestCase):
    def test_split_at_markers(self):
        for name, pyc, expected in programs():
            for options in OPTIONS:
                with self.subTest(program=name, options=options):
                    output = run("split", pyc, **options).output
                    self.assertIn(b"torch_dynamo_resume_in_", output)
                    self.assertEqual(printed_by(load(output)), expected)

    def test_split_at_each_point(self):
        for name, pyc, expected in programs():
            function = subject(pyc)
            for point in report("points", pyc, function=function):
                with self.subTest(program=name, point=point):
                    self.assertTrue(point["splittable"])
                    output = run("split", pyc, function=function, at=point["offset"]).output
                    self.assertEqual(printed_by(load(output)), expected)

    def test_split_at_every_point_at_once(self):
        for name, pyc, expected in programs():
            function = subject(pyc)
            offsets = [point["offset"] for point in report("points", pyc, function=function)]
            with self.subTest(program=name):
                output = run(
                    "split", pyc, function=function, at=offsets[:: 1 + len(offsets) // 60]
                ).output
                self.assertEqual(printed_by(load(output)), expected)

    def test_each_pass(self):
        for name, pyc, expected in programs():
            for one in "all", *(entry["name"] for entry in report("about", b"")["passes"]):
                with self.subTest(program=name, passes=one):
                    self.assertEqual(
                        printed_by(load(run("rewrite", pyc, passes=one).output)), expected
                    )

    def test_what_is_not_a_plain_function_is_refused(self):
        for source, reason in [
            ("def f():\n  graph_break()\n  yield", "generator"),
            ("async def f():\n  graph_break()", "coroutine"),
            ("graph_break()", "module or class body"),
            ("class A:\n  graph_break()", "module or class body"),
            ("class A:\n  def f(s):\n    graph_break()\n    up = super\n    up()", "super()"),
        ]:
            result = attempt("split", pyc_of(source))
            self.assertEqual((result.status, result.output), (REFUSED, b""))
            self.assertIn(reason, result.message)
