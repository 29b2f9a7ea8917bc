"""Programs that are easy to split wrongly. The first line of each gives `split`'s options."""

import contextlib
import io
import re
import sys
import unittest

from bridge import REFUSED, TESTS, attempt, load, pyc_of, run
from support import execute, split

REFUSALS = {
    "super_as_attribute": "super()",
    "super_renamed": "super()",
    "template_skips_break": "without its BREAK",
    "template_swallows_error": "without its BREAK",
}
if sys.version_info < (3, 13):
    REFUSALS["locals_dict_kept_in_loop"] = "keeps the dict"


def printed(code):
    output = io.StringIO()
    with contextlib.redirect_stdout(output):
        execute(code).pop("c", None)
    return output.getvalue()


class HardSplits(unittest.TestCase):
    def test_each_is_right_or_refused(self):
        for path in sorted(TESTS.glob("programs/hard_splits/*.py")):
            source = path.read_text()
            flags = re.findall(r"--([\w-]+)(?: (\w+))?", source.partition("\n")[0])
            options = {name: value or True for name, value in flags}
            pyc = pyc_of(source)
            for hand_over in ["call"] if "nested" in options else ["call", "driver"]:
                with self.subTest(path.stem, hand_over=hand_over):
                    result = attempt("split", pyc, hand_over=hand_over, **options)
                    if path.stem in REFUSALS:
                        self.assertEqual(result.status, REFUSED)
                        self.assertIn(REFUSALS[path.stem], result.message)
                        continue
                    self.assertIn(b"torch_dynamo_resume_in_", result.output, result.message)
                    self.assertEqual(printed(load(result.output)), printed(load(pyc)))

    def test_generated_code_needs_no_builtins(self):
        source = (
            "def g(xs):\n  for x in xs: graph_break()\n  return x\n"
            "def f(xs):\n  if xs: y = 1\n  return g(xs) + y\n"
            "def h(xs):\n  yield from xs\n  yield graph_break()"
        )
        for options in {}, {"nested": True}, {"hand_over": "driver"}:
            names = execute(split(source, **options), __builtins__={})
            self.assertEqual((names["f"]([1, 2]), list(names["h"]([1]))), (3, [1, None]))

    def test_plain_reports_give_the_verdict_of_dynamo(self):
        pyc = pyc_of("def f(xs):\n  for x in xs: graph_break()")
        words = "does not run" if sys.version_info >= (3, 15) else "inside a loop"
        self.assertIn(words, run("points", pyc, function="f").report)
        self.assertIn(words, run("split", pyc).message)
