"""Each pass has an effect where it should, and says so where it has none."""

import sys
import unittest

from bridge import VERSION, dump, load, pyc_of, report, run
from support import exact, library, walk

SOURCE = """
class A(list):
  def f(self, a, b):
    a, b = b, a + b
    self[a:b] = self[b:a]
    try:
      if a is None: super().clear()
    except KeyError as error: pass
    return self.count(a)
"""
# The first version whose compiler gives the pass something to do in SOURCE.
FIRST_VERSION = {"none-jumps": (3, 11), "slices": (3, 12), "unfuse": (3, 13)}


def assembled(*lines):
    text = "\n".join(["opsplit-assembly 1", f"python {VERSION}", "code @0 f", *lines])
    return run("asm", text.encode()).output


def work_for(name):
    """Code that the pass should change, if this version has any."""
    jump = "JUMP_FORWARD" if sys.version_info >= (3, 11) else "JUMP_ABSOLUTE"
    if name == "dead-code":
        return assembled("LOAD_CONST 1 at 1", "RETURN_VALUE", "again: NOP", f"{jump} again")
    if name == "pointless-jumps":
        return assembled(f"{jump} on at 1", "on: LOAD_CONST 1", "RETURN_VALUE")
    if name == "thin-lines":
        return assembled("LOAD_CONST 1 at 1", "RETURN_VALUE entry")
    if name == "unmark-returns":
        return run("rewrite", pyc_of(SOURCE), passes="mark-returns").output
    return pyc_of(SOURCE)


def same_code(left, right):
    return exact(load(left)) == exact(load(right))


def positions(code):
    if sys.version_info >= (3, 11):
        return list(code.co_positions())
    return [line for start, end, line in code.co_lines() for _ in range(start, end)]


class Passes(unittest.TestCase):
    NAMES = [entry["name"] for entry in report("about", b"")["passes"]]

    def test_each_pass_changes_something_once(self):
        for name in self.NAMES:
            with self.subTest(name):
                pyc = work_for(name)
                first = run("rewrite", pyc, passes=name)
                if sys.version_info >= FIRST_VERSION.get(name, (3, 10)):
                    self.assertFalse(same_code(first.output, pyc))
                    self.assertEqual(first.message, "")
                second = run("rewrite", first.output, passes=name)
                self.assertTrue(same_code(second.output, first.output))
                self.assertEqual(second.message, f"the pass {name} changed nothing")

    def test_the_note_is_true_of_the_library(self):
        for module, _, pyc in library(sample=3):
            for name in self.NAMES:
                with self.subTest(module=module, name=name):
                    result = run("rewrite", pyc, passes=name)
                    self.assertEqual(bool(result.message), same_code(result.output, pyc))

    def test_the_note_names_only_idle_passes(self):
        def note(source, passes):
            return run("rewrite", pyc_of(source), passes=passes).message

        self.assertEqual(
            note("a.b()", "plain-calls,slices,none-jumps"),
            "the passes none-jumps, slices changed nothing",
        )
        self.assertEqual(note("a.b()", "all"), "")
        self.assertEqual(note("a", "none"), "")
        finished = run("rewrite", pyc_of("a.b()")).output
        self.assertEqual(run("rewrite", finished).message, "no pass changed anything")

    def test_thin_lines_shortens_tables_and_keeps_positions(self):
        saved = 0
        for _, module, pyc in library(sample=4):
            thinned = run("rewrite", pyc, passes="thin-lines").output
            for before, after in zip(walk(module), walk(load(thinned)), strict=True):
                self.assertEqual(positions(after), positions(before))
                self.assertEqual(after.co_code, before.co_code)
                saved += len(before.co_linetable) - len(after.co_linetable)
            self.assertTrue(same_code(run("rewrite", thinned, passes="none").output, thinned))
            self.assertTrue(same_code(run("asm", run("text", thinned).output).output, thinned))
        self.assertEqual(saved > 0, VERSION == "3.11")  # the other compilers merge entries

    def test_none_encodes_again_what_an_idle_pass_leaves_alone(self):
        code = compile("a = 1", "<test>", "exec")
        # A table that stops short runs, but no assembler writes one.
        odd = code.replace(co_linetable=b"")
        kept = load(run("rewrite", dump(odd), passes="slices").output)
        encoded = load(run("rewrite", dump(odd), passes="none").output)
        self.assertEqual(kept.co_linetable, b"")
        self.assertNotEqual(encoded.co_linetable, b"")
