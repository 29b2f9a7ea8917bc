"""CPython compiles decompiled text again, and `diff` compares that with the input."""

import collections
import textwrap
import unittest
from pathlib import Path

from bridge import SWEEP, TESTS, report
from known import is_known
from recompiling import quiet_pyc, verdict_alone, verdicts_of
from support import figure, library
from syntax_generator import SyntaxGenerator

TEXTS = TESTS / "programs/texts"
AS_GOOD = ("identical", "equivalent")
# Where Debian's libpython3.11-testsuite puts it.
TEST_SUITE = Path("/usr/lib/python3.11/test")


def in_each_scope(source):
    indented = textwrap.indent(source, "    ")
    for wrapped in f"def f(a, b, c):\n{indented}", f"class K:\n{indented}", source:
        if pyc := quiet_pyc(wrapped):
            yield wrapped, pyc


def failures(verdicts):
    return {name: verdict for name, verdict in verdicts.items() if verdict not in AS_GOOD}


def unknown(subject, place, verdicts):
    return [name for name in failures(verdicts) if not is_known(subject, f"{place} {name}")]


class Recompiling(unittest.TestCase):
    def check_files(self, title, files):
        counts = collections.Counter()
        for path, pyc in files:
            with self.subTest(path):
                verdicts = verdicts_of(pyc)
                kinds = set(verdicts.values())
                counts.update(files=1, exact="inexact" not in kinds)
                counts.update(identical=kinds == {"identical"}, as_good=not failures(verdicts))
                self.assertEqual(unknown("modules", path, verdicts), [])
        figure(
            f"of {counts['files']} files of {title}, {counts['exact']} are exact, "
            f"{counts['as_good']} compile back at least equivalent, {counts['identical']} identical"
        )
        return counts["files"]

    def test_each_construct_compiles_back(self):
        count = 0
        for snippet in (TEXTS / "snippets.py").read_text().split("\n\n")[1:]:
            first_line = snippet.split("\n")[0]
            for source, pyc in in_each_scope(snippet):
                count += 1
                with self.subTest(source):
                    self.assertEqual(unknown("constructs", first_line, verdicts_of(pyc)), [])
        self.assertGreater(count, 300)

    def test_generated_statements_and_patterns_compile_back(self):
        count = 0
        for seed in range(3000 if SWEEP else 100):
            for statement in SyntaxGenerator(seed).statement(), SyntaxGenerator(seed).match():
                # What follows is long enough for the compiler not to copy it.
                body = textwrap.indent(f"{statement}\nh()\nh()\nh()", "    ")
                pyc = quiet_pyc(f"def f(a, b, c):\n{body}")
                count += bool(pyc)
                with self.subTest(statement):
                    verdicts = verdicts_of(pyc) if pyc else {}
                    self.assertEqual(unknown("generated statements", seed, verdicts), [])
        self.assertGreater(count, 150)

    def test_the_library_compiles_back(self):
        files = ((name, pyc) for name, _, pyc in library(30))
        self.assertGreater(self.check_files("the library", files), 25)

    def test_each_function_compiles_by_itself_as_it_does_in_its_module(self):
        count = 0
        for name, _, pyc in library(6):
            whole = verdicts_of(pyc)
            if set(whole.values()) != {"identical"}:
                continue
            for entry in report("decompile", pyc)["functions"]:
                if "shownIn" not in entry:
                    count += 1
                    with self.subTest(module=name, function=entry["function"]):
                        verdicts = {entry["function"]: verdict_alone(pyc, entry)}
                        self.assertEqual(unknown("functions alone", name, verdicts), [])
        self.assertGreater(count, 10)

    if SWEEP and (TEST_SUITE / "test_grammar.py").exists():

        def test_cpythons_test_suite_compiles_back(self):
            paths = sorted(TEST_SUITE.glob("test_*.py"))
            files = ((f"test/{path.name}", quiet_pyc(path.read_bytes())) for path in paths)
            self.check_files("CPython's tests", (file for file in files if file[1]))
