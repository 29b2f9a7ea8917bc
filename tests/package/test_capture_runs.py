"""Fates from a log, a trace and a capture of real runs. Only the sweep runs it."""

import json
import subprocess
import sys
import tempfile
import threading
import unittest
from pathlib import Path

import opsplit
import torch
from opsplit._library import run
from test_capture import record, resumed, skipped, state_of_torch

RECORDER = Path(__file__).resolve().parent.parent / "torch" / "record_runs.py"
# The text does not say what became of the last frame. docs/logs.md explains each kind.
LAST_IS_UNKNOWN = {
    "break_in_comprehension-2.10.trace",
    "break_in_property-2.10.trace",
    "break_in_try-2.10.trace",
    "error_on_graph_break-2.10.trace",
    "fullgraph-2.10.trace",
    "in_library-2.10.log",
    "open_file-2.10.trace",
    "skip_frame-2.10.log",
}
CAUGHT_LOOKS_SKIPPED = {"caught-2.10.log", "caught-2.10.trace", "caught-2.14.log"}


def fates_in(path):
    file = next(path.iterdir()) if path.is_dir() else path
    frames = run("breaks", file.read_bytes(), {}).report["frames"]
    return [[frame["name"], frame["fate"]] for frame in frames]


class Fates(unittest.TestCase):
    def test_they_are_what_dynamo_itself_returned_or_raised(self):
        folder = self.enterContext(tempfile.TemporaryDirectory())
        # In a process of its own: a fork cannot use autograd once its parent has.
        subprocess.run([sys.executable, RECORDER, folder], check=True)
        truths = sorted(Path(folder).glob("*.json"))
        self.assertGreater(len(truths), 30)
        for truth in truths:
            for kind in ("log", "trace", "capture"):
                path = truth.with_suffix(f".{kind}")
                expected = json.loads(truth.read_text())
                if path.name in LAST_IS_UNKNOWN:
                    expected[-1][1] = "unknown"
                if path.name in CAUGHT_LOOKS_SKIPPED:
                    expected[0][1] = "skipped"
                with self.subTest(path.name):
                    self.assertEqual(fates_in(path), expected)


def whole(x):
    return x + 1


def in_try(x):
    try:
        return x.tolist(), print(end="")
    finally:
        x.add_(1)


class Check(unittest.TestCase):
    def test_it_allows_as_many_places_as_it_is_told(self):
        record(whole).check()
        captured = record(resumed)
        captured.check(breaks=1)
        line = resumed.__code__.co_firstlineno + 3
        self.assertEqual([(site["line"], site["count"]) for site in captured.sites], [(line, 1)])
        with self.assertRaisesRegex(AssertionError, f"(?s)1 place broke.*test_capture.py:{line}"):
            captured.check()

    def test_a_skip_is_only_a_place(self):
        record(skipped).check(breaks=1)

    def test_a_limit_or_a_stop_always_fails(self):
        with torch._dynamo.config.patch(recompile_limit=1):
            captured = record(whole, torch.ones(1), torch.ones(1, 1))
        with self.assertRaisesRegex(AssertionError, "fate is `limit`"):
            captured.check(breaks=9)
        with opsplit.capture() as captured, self.assertRaises(torch._dynamo.exc.Unsupported):
            torch.compile(resumed, backend="eager", fullgraph=True)(torch.ones(2, 2))
        with self.assertRaisesRegex(AssertionError, "fate is `stopped`"):
            captured.check(breaks=9)

    def test_a_break_in_a_try_has_its_cause(self):
        self.assertNotIn("cannot properly resume", record(in_try).sites[0]["reason"])


class Threads(unittest.TestCase):
    def test_captures_that_overlap_hear_their_own_and_leave_no_patch(self):
        record(whole)  # so that torch has imported all that it will
        torch.compiler.reset()
        before = state_of_torch()
        has_begun, may_end, captures = threading.Event(), threading.Event(), []

        def other():
            with opsplit.capture() as captured:
                has_begun.set()
                may_end.wait()
                torch.compile(lambda x: x * 2, backend="eager")(torch.ones(1))
            captures.append(captured)

        thread = threading.Thread(target=other)
        with opsplit.capture() as captured:
            thread.start()
            has_begun.wait()
            torch.compile(whole, backend="eager")(torch.ones(1))
        may_end.set()
        thread.join()
        names = [[frame.original.co_name for frame in one.frames] for one in (captured, *captures)]
        self.assertEqual(names, [["whole"], ["<lambda>"]])
        self.assertEqual(state_of_torch(), before)
