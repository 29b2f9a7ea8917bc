"""Runs the tests, with a line for each that build.sh counts."""

import sys
import unittest
import warnings
from pathlib import Path

from bridge import VERSION


def run(pattern):
    warnings.simplefilter("ignore", SyntaxWarning)  # generated programs return in a finally
    loader = unittest.TestLoader()
    loader.testNamePatterns = [f"*{pattern}*"]
    outcomes = []
    for module in loader.discover(str(Path(__file__).parent)):
        for group in module if isinstance(module, unittest.TestSuite) else [module]:
            for test in group if isinstance(group, unittest.TestSuite) else [group]:
                result = test.run()
                outcomes.append(result.wasSuccessful())
                print("✓" if outcomes[-1] else "✘", VERSION, test.id(), flush=True)
                for case, traceback in (result.errors + result.failures)[:3]:
                    print(case, traceback[-3000:], sep="\n")
    return bool(outcomes) and all(outcomes)


if __name__ == "__main__":
    sys.exit(not run("".join(sys.argv[1:])))
