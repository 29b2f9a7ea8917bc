"""`--like` splits must run as the original does. Stand-ins take the place of torch's managers."""

import contextlib
import inspect
import random
import sys
import types
import unittest

from bridge import USAGE, attempt, load, pyc_of, report, run
from support import execute, named, printed_by, split
from test_cases import programs, subject

RELEASES = [release["name"] for release in report("about", b"")["releases"]]

MODEL = """
def f(see, amp, fail):
    with torch.no_grad():
        see(1)
        with torch.autocast("cpu", dtype=torch.half, enabled=amp), torch.enable_grad():
            squares = [see(n) * n for n in (2, 3)]
        later = torch.inference_mode()
        see(squares)
    with later, own(see):
        see(4)
    off = torch.set_grad_enabled(False)
    see(5)
    with off:
        see(6)
    try:
        for n in range(2):
            with torch.set_grad_enabled(n == 1):
                see([n for n in (7,)])
                if fail:
                    raise KeyError(n)
                see(8)
    except KeyError:
        see(9)
    return see(10)
"""


class StandIn:
    """Modes that behave as torch's do. `autocast` is a generator's, so is good for one entry."""

    half = "half"

    def __init__(self):
        self.modes = {"grad": True, "inference": False, "autocast": None}
        self.made = []

    @contextlib.contextmanager
    def mode(self, name, value):
        self.made.append(name)
        before, self.modes[name] = self.modes[name], value
        try:
            yield
        finally:
            self.modes[name] = before

    def no_grad(self):
        return self.mode("grad", False)

    def enable_grad(self):
        return self.mode("grad", True)

    def inference_mode(self, mode=True):
        return self.mode("inference", mode)

    def autocast(self, device_type, dtype=None, enabled=True):
        return self.mode("autocast", (device_type, dtype, enabled))

    def set_grad_enabled(self, mode):
        """It takes effect when it is made."""
        stack = contextlib.ExitStack()
        stack.enter_context(self.mode("grad", mode))
        return stack


@contextlib.contextmanager
def own(see):
    see("enter")
    yield
    see("exit")


def modes_seen(code):
    seen = []
    torch = StandIn()

    def see(what):
        seen.append((what, dict(torch.modes)))
        return 1

    f = execute(code, torch=torch, own=own)["f"]
    return f(see, "amp", False), f(see, None, True), seen


class Managers(unittest.TestCase):
    def test_modes_are_the_same_at_any_breaks(self):
        pyc = pyc_of(MODEL)
        expected = modes_seen(load(pyc))
        choices = random.Random(1)
        for release in RELEASES:
            points = report("points", pyc, function="f", like=release)
            self.assertTrue(all(point["splittable"] for point in points))
            offsets = [point["offset"] for point in points]
            several = [choices.sample(offsets, 12) for _ in range(60)]
            for number, at in enumerate(offsets + several):
                options = [{}, {"graph_call": True}, {"passes": "all"}][number % 3]
                with self.subTest(release=release, at=at, options=options):
                    output = run("split", pyc, function="f", at=at, like=release, **options).output
                    self.assertEqual(modes_seen(load(output)), expected)

    def test_only_known_managers_are_entered_again(self):
        source = "def f(see):\n  with own(see), torch.no_grad():\n    graph_break()"
        for options, entries in [({}, 1), ({"like": RELEASES[0]}, 3)]:
            torch, seen = StandIn(), []
            execute(split(source, **options), torch=torch, own=own)["f"](seen.append)
            self.assertEqual((seen, torch.made), (["enter", "exit"], ["grad"] * entries))

    def test_a_function_that_reads_its_locals_carries_them(self):
        source = "def f(a):\n  with torch.no_grad():\n    graph_break()\n    return set(locals())"
        f = execute(split(source, like=RELEASES[0]), torch=StandIn())["f"]
        self.assertEqual(f(1), {"a"})

    def test_a_profiler_keeps_its_results(self):
        source = "def f():\n  with torch.profiler.profile():\n    graph_break()"
        torch = StandIn()
        torch.profiler = types.SimpleNamespace(profile=torch.no_grad)
        execute(split(source, like=RELEASES[0]), torch=torch)["f"]()
        self.assertEqual(len(torch.made), 1)


class Releases(unittest.TestCase):
    def test_programs_print_the_same(self):
        for number, (name, pyc, expected) in enumerate(programs()):
            if "lifetime" in str(name):  # a call frees objects late
                continue
            release = RELEASES[number % len(RELEASES)]
            function = subject(pyc)
            points = report("points", pyc, function=function, like=release)
            offsets = [point["offset"] for point in points]
            for at in {}, {"function": function, "at": offsets[:: 1 + len(offsets) // 8]}:
                with self.subTest(program=name, at=at):
                    output = run("split", pyc, like=release, **at).output
                    self.assertEqual(printed_by(load(output)), expected)

    def test_parameters_come_in_the_order_of_assignment(self):
        source = "def f(a, b):\n  del a\n  a = b\n  graph_break()\n  return a, b"
        for options, order in [({}, ["a", "b"]), ({"like": RELEASES[0]}, ["b", "a"])]:
            (resume,) = named(split(source, **options), "torch_dynamo_resume")
            self.assertEqual(inspect.getargs(resume).args[-2:], order)

    @unittest.skipIf(sys.version_info < (3, 12), "comprehensions are functions of their own")
    def test_a_break_in_a_comprehension_moves_to_its_end(self):
        source = "def f(a):\n  b = [graph_break() for _ in a]\n  return b"
        for release, has_ended in [("torch-2.10", False), ("torch-2.14", True)]:
            (resume,) = named(split(source, like=release), "torch_dynamo_resume")
            self.assertEqual("b" in inspect.getargs(resume).args, has_ended)

    def test_an_unknown_release_is_refused_with_the_known_ones(self):
        result = attempt("split", pyc_of("pass"), like="torch-1.0")
        self.assertEqual(result.status, USAGE)
        self.assertIn(", ".join(RELEASES), result.message)
