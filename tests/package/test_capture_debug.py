"""capture(debug=FOLDER) around a real torch.compile. Only the sweep runs it."""

import contextlib
import io
import pdb
import runpy
import sys
import tempfile
import unittest
from pathlib import Path

import opsplit
import torch

TESTS = Path(__file__).resolve().parent.parent
REAL_MODELS = runpy.run_path(TESTS / "torch" / "real_models.py")
RELEASE = ".".join(torch.__version__.split(".")[:2])
RUNS_FROM_FILE = "It runs from this file"
# By model and release: the files of Dynamo's code objects that are not exact, or do not run.
FAILURES = {}


def two_graphs(x):
    y = x.sin()
    print(y.shape, y.dtype)
    return y + 1


def with_cells(x):
    scale = 2

    def scaled(t):
        return t * scale

    y = scaled(x)
    print(end="")
    return scaled(y)


class Debug(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()), "made", "here")
        self.printed = self.enterContext(contextlib.redirect_stdout(io.StringIO()))

    def debugged(self, function, *inputs):
        torch.compiler.reset()
        with opsplit.capture(debug=self.folder) as self.captured:
            return torch.compile(function, backend="eager")(*inputs)

    def not_run_from_text(self):
        files = sorted(self.folder.glob("*.rewritten.py"))
        self.assertEqual(len(files), sum(bool(frame.modified) for frame in self.captured.frames))
        return [file.name for file in files if RUNS_FROM_FILE not in file.read_text()]

    def inexact_resume_functions(self):
        files = sorted(self.folder.glob("*-resume_in_*.original.py"))
        return [file.name for file in files if "# Not exact" in file.read_text()]

    def test_each_frame_has_three_files_that_are_python(self):
        self.debugged(two_graphs, torch.ones(2))
        stems = ["000-two_graphs", f"001-resume_in_two_graphs_at_{self.captured.sites[0]['line']}"]
        self.assertEqual(
            sorted(file.name for file in self.folder.iterdir()),
            [f"{stem}.{part}.py" for stem in stems for part in ("graph", "original", "rewritten")],
        )
        for file in self.folder.iterdir():
            compile(file.read_text(), file, "exec")
        self.assertIn(".sin()", (self.folder / "000-two_graphs.graph.py").read_text())
        self.assertEqual(self.printed.getvalue(), "torch.Size([2]) torch.float32\n")

    def test_pdb_stops_at_a_breakpoint_in_the_new_code(self):
        torch.compiler.reset()
        compiled = torch.compile(two_graphs, backend="eager")
        with opsplit.capture(debug=self.folder):
            compiled(torch.ones(2))
        file = self.folder / "000-two_graphs.rewritten.py"
        lines = file.read_text().splitlines()
        line = 1 + next(nth for nth, text in enumerate(lines) if "__resume_at" in text)
        commands = io.StringIO(f"break {file}:{line}\ncontinue\np x.tolist()\nclear 1\ncontinue\n")
        debugger = pdb.Pdb(stdin=commands, stdout=io.StringIO(), nosigint=True, readrc=False)
        result = debugger.runcall(compiled, torch.ones(2))
        self.assertIn(f"> {file}({line})two_graphs()", debugger.stdout.getvalue())
        self.assertIn("[1.0, 1.0]", debugger.stdout.getvalue())
        torch.testing.assert_close(result, torch.ones(2).sin() + 1)

    def test_a_frame_with_cells_runs_from_its_text(self):
        self.assertEqual(self.debugged(with_cells, torch.ones(1)).item(), 4)
        self.assertEqual(self.not_run_from_text(), [])

    def test_a_frame_that_is_not_exact_runs_as_before_and_says_so(self):
        text_of = opsplit._debug.text_of
        self.addCleanup(setattr, opsplit._debug, "text_of", text_of)
        opsplit._debug.text_of = lambda _: opsplit._debug.Text("goto L1", reason="a jump")
        result = self.debugged(two_graphs, torch.ones(2))
        torch.testing.assert_close(result, torch.ones(2).sin() + 1)
        text = (self.folder / "000-two_graphs.rewritten.py").read_text()
        self.assertRegex(text, "# This text is not what runs: .*a jump.*\ngoto L1")

    def check_model(self, name, function, inputs):
        torch.manual_seed(0)
        expected = function(*inputs)
        printed = self.printed.getvalue()
        torch.manual_seed(0)
        torch.testing.assert_close(self.debugged(function, *inputs), expected)
        self.assertEqual(self.printed.getvalue(), 2 * printed)
        failures = self.not_run_from_text() + self.inexact_resume_functions()
        self.assertEqual(failures, FAILURES.get((name, RELEASE), []))
        count = len(
            [*self.folder.glob("*.rewritten.py"), *self.folder.glob("*-resume_*.original.py")]
        )
        print(f"{name}, {RELEASE}: {count - len(failures)} of {count} exact", file=sys.stderr)
        return count

    def test_real_models_give_the_same_results(self):
        # conda-forge has no torchvision for 2.14.
        for name in ["transformer", "faster_rcnn" if RELEASE == "2.10" else "yolos"]:
            with self.subTest(name):
                self.setUp()
                torch.manual_seed(0)
                count = self.check_model(name, *REAL_MODELS[name]())
                self.assertGreater(count, 3)

    def test_ordinary_code_gives_the_same_results(self):
        for path in sorted((TESTS / "programs" / "dynamo" / "models").glob("*.py")):
            names = runpy.run_path(path)
            if "f" not in names:
                continue
            nested = torch._dynamo.config.patch(nested_graph_breaks=bool(names.get("NESTED")))
            with self.subTest(path.stem), nested:
                self.setUp()
                self.check_model(path.stem, names["f"], [torch.ones(2, 2), torch.ones(2, 2)])
