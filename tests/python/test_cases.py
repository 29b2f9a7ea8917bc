"""Each program must print the same however it is rewritten."""

import re
import sys
import unittest

from bridge import REFUSED, TESTS, USAGE, attempt, load, pyc_of, report, run
from support import execute, printed_by

EXTRAS = [{}, {"graph_call": True}, {"nested": True}, {"passes": "all", "guard": "int"}]
CALL = [{**options, "hand_over": "call"} for options in EXTRAS]
DRIVER = [{**options, "hand_over": "driver"} for options in EXTRAS if "nested" not in options]


def programs(pattern="*cases"):
    for path in sorted(TESTS.glob(f"programs/{pattern}/*.py")):
        needs = re.search(r"_py3(\d+)$", path.stem)
        if not needs or int(needs[1]) <= sys.version_info.minor:
            pyc = pyc_of(path.read_bytes(), path.name)
            yield path.stem, pyc, printed_by(load(pyc))


def subject(pyc):
    return execute(load(pyc))["f"].__qualname__


def manners(name, call, driver):
    """Only the driver frees each object on time."""
    return driver if name.startswith("lifetime") else call + driver


class Cases(unittest.TestCase):
    def test_split_at_markers(self):
        for name, pyc, expected in programs():
            for options in manners(name, CALL, DRIVER):
                with self.subTest(program=name, options=options):
                    output = run("split", pyc, **options).output
                    self.assertIn(b"torch_dynamo_resume_in_", output)
                    self.assertEqual(printed_by(load(output)), expected)

    def test_split_at_each_point(self):
        for name, pyc, expected in programs():
            function = subject(pyc)
            for options in manners(name, CALL[:1], DRIVER[:1]):
                for point in report("points", pyc, function=function, **options):
                    with self.subTest(program=name, point=point, options=options):
                        self.assertTrue(point["splittable"])
                        result = run("split", pyc, function=function, at=point["offset"], **options)
                        self.assertEqual(printed_by(load(result.output)), expected)

    def test_split_at_every_point_at_once(self):
        for name, pyc, expected in programs():
            function = subject(pyc)
            offsets = [point["offset"] for point in report("points", pyc, function=function)]
            some = [{"at": offsets[:: 1 + len(offsets) // 60], "hand_over": "call"}]
            for options in manners(name, some, [{"at": offsets, "hand_over": "driver"}]):
                with self.subTest(program=name, options=list(options)):
                    output = run("split", pyc, function=function, **options).output
                    self.assertEqual(printed_by(load(output)), expected)

    def test_a_split_can_be_split_again(self):
        for name, pyc, expected in programs():
            for first in manners(name, CALL, DRIVER[:1]):
                for second in manners(name, CALL[:1], DRIVER[:1]):
                    with self.subTest(program=name, first=first, second=second):
                        output = run("split", run("split", pyc, **first).output, **second).output
                        self.assertEqual(printed_by(load(output)), expected)

    def test_each_pass(self):
        for name, pyc, expected in programs():
            for one in "all", *(entry["name"] for entry in report("about", b"")["passes"]):
                with self.subTest(program=name, passes=one):
                    self.assertEqual(
                        printed_by(load(run("rewrite", pyc, passes=one).output)), expected
                    )

    def test_what_cannot_be_split_is_refused(self):
        for source, options, reason in [
            ("def f():\n  with g(): yield graph_break()", {"with_": "reenter"}, "by a call"),
            ("graph_break()", {}, "module or class body"),
            ("class A:\n  graph_break()", {}, "module or class body"),
            ("class A:\n  def f(s):\n    graph_break()\n    up = super\n    up()", {}, "super()"),
        ]:
            result = attempt("split", pyc_of(source), **options)
            self.assertEqual((result.status, result.output), (REFUSED, b""))
            self.assertIn(reason, result.message)

    def test_options_that_do_not_go_together(self):
        for options, words in [
            ({"guard": ""}, "name of a global"),
            ({"hand_over": "driver", "nested": True}, "--nested needs"),
            ({"hand_over": "driver", "like": "torch-2.10"}, "does not go with"),
            ({"with_": "reenter", "like": "torch-2.10"}, "leave out"),
        ]:
            result = attempt("split", pyc_of("pass"), **options)
            self.assertEqual(result.status, USAGE)
            self.assertIn(words, result.message)
