"""A downloaded .pyc runs by itself, although the page's Run supplied its graph_break()."""

import builtins
import unittest
from unittest import mock

from bridge import load, pyc_of, run
from support import exact

FUNCTION = "def f(x):\n    return [x, graph_break()]\n"


class Standalone(unittest.TestCase):
    def names_after(self, source, **supplied):
        pyc = run("standalone", run("split", pyc_of(source)).output).output
        names = {}
        with mock.patch.dict(vars(builtins)):
            vars(builtins).pop("graph_break", None)
            vars(builtins).update(supplied)
            exec(load(pyc), names)
        return names

    def test_a_marker_does_nothing_whatever_the_module_starts_with(self):
        for start in [
            '"Doc."',
            "try: 1 / 0\nexcept Exception: pass",
            "while f := 0: pass",
            "n: int = 1",
        ]:
            names = self.names_after(f"{start}\n{FUNCTION}result = f(1)\n")
            self.assertEqual(names["result"], [1, None])
            self.assertNotIn("graph_break", names)

    def test_a_marker_that_is_supplied_is_kept(self):
        names = self.names_after(f"{FUNCTION}result = f(1)\n", graph_break=lambda: "theirs")
        self.assertEqual(names["result"], [1, "theirs"])

    def test_a_module_that_needs_none_is_unchanged(self):
        for source in [f"def graph_break(): pass\n{FUNCTION}", "torch._dynamo.graph_break()", ""]:
            pyc = pyc_of(source)
            self.assertEqual(exact(load(run("standalone", pyc).output)), exact(load(pyc)))
