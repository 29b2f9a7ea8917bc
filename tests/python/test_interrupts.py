"""An exception that arrives in generated code reaches the handler of the break, exactly once."""

import _thread
import contextlib
import gc
import itertools
import signal
import sys
import traceback
import unittest
import warnings

from bridge import SWEEP, load, pyc_of, report, run
from support import execute, figure

HAND_OVERS = ["call", "driver"]

# Only `work()` is a call, so the unsplit function cannot be interrupted in its own cleanup.
# A break goes at each point of each line that calls it.
BODIES = {
    "with around a loop": """
    with Manager(log):
        for n in 1, 2:
            work()
        work()
        n = 0
    """,
    "last call of a block": """
    with Manager(log):
        with Manager(log):
            return work()
    """,
    "finally and a local that may be unbound": """
    try:
        if log: n = 1
        x = [1, work()]
        n = n if log else 0
    finally:
        log += ["finally"]
    """,
    "a handler inside a loop goes on": """
    for n in 1, 2:
        try:
            work()
            x = 0
        except KeyboardInterrupt:
            log += ["caught"]
    log += [n]
    """,
    "a running handler between two blocks": """
    try:
        try:
            1 / 0
        except ZeroDivisionError as error:
            with Manager(log):
                work()
                x = 0
    finally:
        log += ["finally"]
    """,
    "a comprehension": """
    n = "kept"
    try:
        x = [
            work()
            for n in (1, 2)
        ]
    finally:
        log += [n]
    """,
}
SUSPENDING = {
    "generator": """
def f(log):
    with Manager(log):
        for n in 1, 2:
            yield work()
        try:
            yield from [work()]
            x = 0
        finally:
            log += ["finally"]
    """,
    "generator with nothing but cleanup": """
def f(log):
    try:
        yield work()
        yield work()
        x = 0
    finally:
        log += ["finally"]
    """,
    "coroutine": """
async def f(log):
    async with Manager(log):
        await pause(work())
        work()
        x = 0
    """,
    "async generator": """
async def f(log):
    async with Manager(log):
        yield work()
        await pause(work())
        x = 0
    """,
}
PROGRAMS = {name: f"def f(log):{body}" for name, body in BODIES.items()} | SUSPENDING
BEFORE_THE_START = ("raised", (), None)
WORK = eval(compile("lambda: 0", "subject", "eval"))


class Manager:
    def __init__(self, log):
        self.log = log

    def __enter__(self):
        self.log += ["enter"]

    def __exit__(self, kind, *_):
        self.log += [("exit", kind)]

    async def __aenter__(self):
        self.__enter__()

    async def __aexit__(self, *error):
        self.__exit__(*error)


class Pause:
    def __init__(self, _):
        pass

    def __await__(self):
        yield


class Trip:
    """Subscripting it makes the signal pending. Unlike a call, that does not look for one."""

    __getitem__ = staticmethod(_thread.interrupt_main)


def finish(result):
    if hasattr(result, "asend"):
        while True:
            try:
                finish(result.asend(None))
            except StopAsyncIteration:
                return
    while hasattr(result, "send"):
        try:
            result.send(None)
        except StopIteration:
            return


def interrupt(f, place):
    """Runs `f` with a signal always pending, so the interpreter stops at every place where it looks
    for one. At the chosen place in the program's own code it raises. None if there are fewer."""
    log, trip, left, watching = [], Trip(), place, True

    def handler(number, frame):
        nonlocal left
        if frame.f_code.co_filename == "subject":
            left -= 1
        if left == -1:
            raise KeyboardInterrupt
        if watching:
            trip[number]

    previous = signal.signal(signal.SIGINT, handler)
    try:
        trip[signal.SIGINT]
        finish(f(log))
        outcome = "returned"
    except KeyboardInterrupt:
        outcome = "raised"
    finally:
        watching = False
        signal.signal(signal.SIGINT, previous)
    return (outcome, tuple(log), sys.exc_info()[0]) if left < 0 else None


def function_of(pyc):
    return execute(
        load(pyc), work=WORK, Manager=Manager, pause=Pause, quiet=contextlib.nullcontext
    )["f"]


def outcomes(pyc):
    """Each try gets new code, as specialised instructions look for signals in other places."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of a coroutine that was interrupted before it started
        tries = (interrupt(function_of(pyc), place) for place in itertools.count())
        found = list(itertools.takewhile(bool, tries))
        gc.collect(0)
    return found


def after_the_end(pyc):
    """The outcome of a signal that arrives when all is done, as it can in the caller."""
    log = []
    finish(function_of(pyc)(log))
    return "raised", tuple(log), None


@contextlib.contextmanager
def small_recursion_limit():
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(len(traceback.extract_stack()) + 60)
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)


def break_places(source, pyc):
    """A call that ends its block is the last point that the compiler keeps in the block's range."""
    lines = source.split("\n")
    points = report("points", pyc, function="f")
    for number, line in enumerate(lines, 1):
        offsets = [point["offset"] for point in points if point["line"] == number]
        if "return work()" in line:
            yield {"line": number}
        elif "work()" in line and offsets:
            yield from ({"at": one} for one in (offsets if SWEEP else offsets[-3:]))
            yield {"at": offsets}


class Interrupts(unittest.TestCase):
    def test_a_signal_at_each_place_that_looks_for_one(self):
        count = 0
        for name, source in PROGRAMS.items():
            pyc = pyc_of(source, "subject")
            possible = {*outcomes(pyc), BEFORE_THE_START, after_the_end(pyc)}
            for where, hand_over in itertools.product(break_places(source, pyc), HAND_OVERS):
                with self.subTest(name, hand_over=hand_over, **where):
                    output = run("split", pyc, function="f", hand_over=hand_over, **where).output
                    found = outcomes(output)
                    count += len(found)
                    self.assertGreater(len(found), 1)
                    self.assertEqual(set(found) - possible, set())
        figure(f"{count} interrupts reach the handlers that they reach in the unsplit function")

    def test_a_recursion_error_in_the_hand_over(self):
        for call, last in ("f()", "pass"), ("yield from f()", "yield"):
            source = (
                "def f():\n  global depth\n  depth += 1\n  try:\n    x = depth + 1\n"
                f"    {call}\n    {last}\n  finally:\n    depth -= 1\n"
                "def pad(n): return pad(n - 1) if n else list(f())"
            )
            for hand_over, padding in itertools.product(HAND_OVERS, range(4)):
                with self.subTest(call, hand_over=hand_over, padding=padding):
                    output = run("split", pyc_of(source), line=5, hand_over=hand_over).output
                    names = execute(load(output), depth=0)
                    with small_recursion_limit(), self.assertRaises(RecursionError):
                        names["pad"](padding)
                    self.assertEqual(names["depth"], 0)

    def test_a_finally_around_a_block_that_is_entered_again(self):
        source = (
            "def f(log):\n  try:\n    with quiet():\n      work()\n      x = 0\n"
            "  finally:\n    log += ['finally']"
        )
        output = run("split", pyc_of(source, "subject"), line=4, with_="reenter").output
        logs = [log for _, log, _ in outcomes(output)]
        self.assertEqual(set(logs[1:]), {("finally",)})
