import random
import traceback
import unittest
import warnings

from bridge import SWEEP, load, pyc_of, report, run
from generator import Generator
from support import execute, figure

OPTIONS = [{}, {}, {"graph_call": True}, {"nested": True}, {"passes": "all"}, {"guard": "int"}]


def describe(error):
    if error is None:
        return None
    innermost = traceback.extract_tb(error.__traceback__)[-1:]
    where = [(frame.lineno, getattr(frame, "colno", None)) for frame in innermost]
    # A group that except* makes gets its first traceback entry from the frame that it leaves.
    where = (
        [describe(inner) for inner in error.exceptions] if hasattr(error, "exceptions") else where
    )
    return repr(error), where, describe(error.__cause__), describe(error.__context__)


def behaviour(pyc):
    outcomes = []
    for start in range(5):
        trail = [None] * start
        namespace = execute(load(pyc), trail=trail, fuel=[0, 1, 1] * 9)
        try:
            outcomes.append((namespace["Box"]().f(start % 3, 1), trail))
        except Exception as error:
            outcomes.append((describe(error), trail))
    return outcomes


class Generated(unittest.TestCase):
    def check_program(self, seed):
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            pyc = pyc_of(Generator(seed).program())
        expected = behaviour(pyc)
        chance = random.Random(seed)
        points = [
            f"{name}:{point['offset']}"
            for name in ("f", "helper")
            for point in report("points", pyc, function=name)
        ]
        for count in 1, 1, 2, 5, 12, 30:
            options = {"at": chance.choices(points, k=count), **chance.choice(OPTIONS)}
            output = run("split", pyc, **options).output
            self.assertTrue(behaviour(output) == expected, options)
        return 6

    def test_generated_programs_behave_the_same(self):
        splits = 0
        for seed in range(1500 if SWEEP else 60):
            with self.subTest(seed=seed):
                splits += self.check_program(seed)
        figure(f"{splits} splits of generated programs behave the same")
