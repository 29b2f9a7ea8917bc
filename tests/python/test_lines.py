"""Where the break for a line goes."""

import sys
import unittest

from bridge import load, pyc_of, report, run
from support import execute

# Each runs for x = 0, 1 and 2. The marked line must hand over whenever it runs, and only once.
PROGRAMS = [
    "try:\n  if x: return 1 // (x - 1)\nfinally:\n  g(x)  # here",
    "try:\n  if x: return 1 // (x - 1)\nfinally:\n  y = x  # here",
    "try:\n  if x: return 1 // (x - 1)\nfinally:\n  g(g(x))  # here",
    "for n in 0, 1:\n  try:\n    if x: break\n    if n: continue\n  finally:\n    x += 1  # here",
    "if x:\n  y = 1\nelse:\n  y = 2\nreturn y  # here",
    "if x:\n  y = 1\nelse:\n  y = 2\nreturn g(y)  # here",
    "return g(1 if x else 2)  # here",
    "y = 1 if x else 2  # here",
    "if x:  # here\n  g(x)",
    "while g(x):  # here\n  x -= 1",
    "assert g(x), 'words'  # here",
    "assert x, 'words'  # here",
    "with manager():  # here\n  y = 1 // x",
    "m = manager()\nwith m:  # here\n  if x: return 1 // (x - 1)",
]


class Manager:
    def __enter__(self):
        pass

    def __exit__(self, *_):
        pass


def events(code, x, line):
    """How often `f` comes to the line from another, and how often a resume function starts."""
    f = execute(code, g=lambda value: value, manager=Manager)["f"]
    visits = resumes = 0
    last = None

    def trace(frame, event, _):
        nonlocal visits, resumes, last
        if frame.f_code.co_filename != f.__code__.co_filename:
            return None
        resumes += event == "call" and "resume_in" in frame.f_code.co_name
        if event == "line":
            visits += frame.f_lineno == line and last != line
            last = frame.f_lineno
        return trace

    previous = sys.gettrace()
    sys.settrace(trace)
    try:
        f(x)
    except (ZeroDivisionError, AssertionError):
        pass
    finally:
        sys.settrace(previous)
    return visits, resumes


def function(body):
    source = "def f(x):\n" + "".join(f"  {line}\n" for line in body.split("\n"))
    return pyc_of(source), source[: source.index("# here")].count("\n") + 1


class Lines(unittest.TestCase):
    def test_each_run_of_the_line_hands_over_once(self):
        for body in PROGRAMS:
            pyc, line = function(body)
            output = load(run("split", pyc, line=line, hand_over="driver").output)
            for x in range(3):
                with self.subTest(body, x=x):
                    # A with line is come to again when its block is left.
                    runs = 1 if "with" in body else events(load(pyc), x, line)[0]
                    self.assertEqual(events(output, x, line)[1], runs)

    def test_a_with_line_breaks_at_the_call_that_is_written(self):
        pyc, line = function("with manager():  # here\n  y = 1")
        (split,) = report("split", pyc, line=line)["splits"]
        crossings = split["pieces"][1]["resume"]["crossings"]
        self.assertEqual([one["what"] for one in crossings], ["the result of calling manager"])
