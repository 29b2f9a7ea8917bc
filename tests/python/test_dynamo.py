"""Resume functions against those that TorchDynamo (PyTorch 2.10.0) was recorded making."""

import json
import runpy
import unittest

from bridge import TESTS, VERSION, load, pyc_of, report, run
from support import execute, named

FOLDER = TESTS / "programs/dynamo"
shape = runpy.run_path(str(FOLDER / "shape.py"))["shape"]


def breaks_of(pyc, name):
    """The markers or, in a program with none, the first branch: it depends on a tensor."""
    markers = [p["offset"] for p in report("points", pyc, function=name) if p.get("marker")]
    rows = report("dis", pyc, function=name)["functions"][0]["instructions"]
    return markers or [next(row["offset"] for row in rows if "JUMP" in row["op"])]


def shapes(path):
    """One break at a time: Dynamo's function holds a later break until it is compiled in turn."""
    pyc = pyc_of(path.read_bytes())
    name = execute(load(pyc))["f"].__qualname__
    outputs = [
        run("split", pyc, function=name, at=at, with_="reenter").output
        for at in breaks_of(pyc, name)
    ]
    return [
        shape(code) for output in outputs for code in named(load(output), "torch_dynamo_resume")
    ]


class Dynamo(unittest.TestCase):
    def test_recorded_shapes(self):
        newest = VERSION if VERSION != "3.15" else "3.14"
        recorded = json.loads((FOLDER / f"recorded-{newest}.json").read_text())
        self.maxDiff = None
        for path in sorted(FOLDER.glob("programs/*.py")):
            made, expected = shapes(path), recorded[path.stem]
            if newest != VERSION:  # the conventions carry on, though the instructions differ
                made, expected = (
                    [{**one, "listing": 0} for one in side] for side in (made, expected)
                )
            with self.subTest(program=path.stem):
                self.assertEqual(sorted(made, key=repr), sorted(expected, key=repr))

    def test_where_dynamo_would_not_resume(self):
        for body, words in [
            ("for i in x: graph_break()", "loop"),
            ("try: graph_break()\n  finally: x()", "try"),
            ("try: x()\n  except: graph_break()", "handler"),
            ("with x(): graph_break()", "re-enters"),
            ("graph_break()", None),
        ]:
            points = report("points", pyc_of(f"def f(x):\n  {body}"), function="f")
            remark = next(point for point in points if point.get("marker")).get("dynamo")
            if VERSION == "3.15" or words:
                self.assertIn("does not run" if VERSION == "3.15" else words, remark)
            else:
                self.assertIsNone(remark)
