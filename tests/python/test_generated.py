"""Generated programs, split at random points with random options, must behave as before."""

import gc
import random
import sys
import traceback
import unittest
import warnings

from bridge import OK, SWEEP, attempt, load, pyc_of, report
from generator import KINDS, Generator
from known import is_known
from support import execute, figure

EXTRAS = {"graph_call": True, "passes": "all", "guard": "int"}
THROWN = [KeyError, ValueError, StopIteration, StopAsyncIteration, GeneratorExit]


def describe(error, places):
    if error is None:
        return None
    # By a call, one that is thrown in may arrive as close() would bring it.
    if isinstance(error, GeneratorExit):
        return "GeneratorExit"
    innermost = traceback.extract_tb(error.__traceback__)[-1:] if places else []
    where = [(frame.lineno, getattr(frame, "colno", None)) for frame in innermost]
    # This one is made as the frame ends, so its first entry is that of whichever frame is next.
    if "raised StopIteration" in str(error):
        where = []
    # A group that except* makes gets its first traceback entry from the frame that it leaves.
    if hasattr(error, "exceptions"):
        where = [describe(inner, places) for inner in error.exceptions]
    causes = [describe(cause, places) for cause in (error.__cause__, error.__context__)]
    return repr(error), where, causes


def drive(running, chance, note):
    """Sends, throws and closes at random. An async generator is driven through its awaitables."""
    step = running.asend(None) if hasattr(running, "asend") else running
    note(step.send, None)
    for _ in range(chance.randrange(25)):
        roll = chance.random()
        if roll < 0.8:
            ended = note(step.send, chance.randrange(3))
        elif roll < 0.97 or step is not running:
            ended = note(step.throw, chance.choice(THROWN)("thrown"))
        else:
            ended = note(step.close)
        if ended and step is not running:
            ways = [lambda: running.asend(1)] * 6 + [
                lambda: running.athrow(KeyError()),
                running.aclose,
            ]
            step = chance.choice(ways)()
            note(step.send, None)


def run_once(code, start, lifetimes, places, collects):
    trail = [None] * start
    log = []

    def note(action, *arguments):
        try:
            log.append(repr(action(*arguments)))
        except BaseException as error:
            log.append(describe(error, places))
            return True
        return False

    # docs/splitting.md says what differs for one that refuses to close as it is dropped.
    def note_unraisable(event):
        nonlocal lifetimes
        lifetimes &= "ignored GeneratorExit" not in str(event.exc_value)

    def freed(number):
        if lifetimes:
            log.append(("freed", number, len(trail)))

    def call():
        result = names["Box"]().f(start % 3, names["Loud"](1))
        if hasattr(result, "send") or hasattr(result, "asend"):
            drive(result, random.Random(start), note)
            while hasattr(result, "close") and note(result.close):
                pass
            return None
        return result

    names = execute(code, trail=trail, fuel=[0, 1, 1] * 9, freed=freed)
    sys.unraisablehook = note_unraisable
    note(call)
    if collects:
        gc.collect(0)
    return list(log), list(trail)


def behaviour(pyc, lifetimes=False, places=True, loader=load, collects=False):
    """The collector is off, as it would free cycles at any moment. `collects` runs it last."""
    hook = sys.unraisablehook
    gc.disable()
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            outcomes = [
                run_once(loader(pyc), start, lifetimes, places, collects) for start in range(5)
            ]
            gc.collect(0)
            return outcomes
    finally:
        gc.enable()
        sys.unraisablehook = hook


def generated(seed, kind="function", change=str, maker=Generator):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return pyc_of(change(maker(seed, kind).program()))


def some_options(chance, kind):
    options = {name: value for name, value in EXTRAS.items() if chance.random() < 0.3}
    manners = [{"hand_over": "driver"}]
    if kind == "function":
        manners += [{}, {"nested": True}, {"like": "torch-2.14"}]
    else:
        manners += [{"hand_over": "call"}]
    return {**options, **chance.choice(manners)}


class Generated(unittest.TestCase):
    def check_program(self, seed, kind):
        pyc = generated(seed, kind)
        expected = {lifetimes: behaviour(pyc, lifetimes) for lifetimes in (False, True)}
        chance = random.Random(seed)
        points = [
            f"{name}:{point['offset']}"
            for name in ("f", "helper")
            for point in report("points", pyc, function=name, hand_over="driver")
            if point["splittable"]
        ]
        for count in 1, 1, 2, 5, 12, 30:
            options = {"at": chance.choices(points, k=count), **some_options(chance, kind)}
            lifetimes = options.get("hand_over") == "driver"
            result = attempt("split", pyc, **options)
            if "passes" in options and "passes removes this instruction" in (result.message or ""):
                del options["passes"]
                result = attempt("split", pyc, **options)
            self.assertEqual(result.status, OK, (options, result.message))
            is_same = behaviour(result.output, lifetimes) == expected[lifetimes]
            if lifetimes and not is_same and is_known("lifetimes", f"{kind} {seed}"):
                is_same = behaviour(result.output) == expected[False]
            self.assertTrue(is_same, options)
        return 6

    def test_an_earlier_break_keeps_the_dead_locals_that_a_later_one_passes(self):
        for seed in 58, 245, 263, 269:  # on 3.12 or 3.13, each has such a pair of breaks
            self.check_program(seed, "function")

    def test_generated_programs_behave_the_same(self):
        splits = 0
        for kind in KINDS:
            for seed in range(600 if SWEEP else 30):
                with self.subTest(seed=seed, kind=kind):
                    splits += self.check_program(seed, kind)
        figure(f"{splits} splits of generated programs behave the same")

    def test_a_template_goes_with_every_other_option(self):
        # The last three put the template before a store that a handler counts on.
        for seed in range(400) if SWEEP else [*range(20), 46, 67, 284]:
            chance = random.Random(seed)
            kind = chance.choice(list(KINDS))
            pyc = generated(seed, kind, lambda text: text.replace('risky("before")', "1 // 0"))
            options = {"function": "f", "around": "wrap", **some_options(chance, kind)}
            points = chance.choices(report("points", pyc, function="f"), k=12)
            offsets = [point["offset"] for point in points]
            at = [one for one in offsets if attempt("split", pyc, at=one, **options).status == 0]
            if at:
                with self.subTest(seed=seed, at=at, options=options):
                    result = attempt("split", pyc, at=at, **options)
                    if result.status != OK and is_known("refused splits", f"template {seed}"):
                        continue
                    self.assertEqual(result.status, OK, result.message)
                    self.assertTrue(behaviour(result.output) == behaviour(pyc))
