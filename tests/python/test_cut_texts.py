"""Statements that are hard to spell once they are cut. Wherever the cut is, the text must run."""

import dis
import re
import sys
import textwrap
import types
import unittest

from bridge import SWEEP, TESTS, dump, load, pyc_of, run
from generator import PRELUDE
from recompiling import compiled_text, find_named, standalone
from support import execute
from test_split_texts import HAND_OVERS, entry_of, kept_behaviour, offsets_of, with_text

CUTS = re.findall(
    r"^## (\w+) 3\.(\d+) (.*)\n((?:.+\n)+)",
    (TESTS / "programs/texts/cuts.txt").read_text(),
    re.MULTILINE,
)


def program(kind, body):
    start = "async def" if kind == "coroutine" else "def"
    method = f"{start} f(self, a, b):\n{textwrap.indent(body, '    ')}"
    return pyc_of(f"{PRELUDE}\nclass Box(Base):\n{textwrap.indent(method, '    ')}")


def split_text(source, **options):
    return entry_of(run("split", pyc_of(source), **options).output, "f")


def has_test_without_handler(pyc):
    code = dis.Bytecode(find_named(load(pyc), "Box.f"))
    return any(
        not any(entry.start <= one.offset < entry.end for entry in code.exception_entries)
        for one in code
        if one.opname == "TO_BOOL"
    )


REENTERED = [
    "with Gate(True):\n  risky(graph_break())\nt(1)",
    "with Gate(True) as c, Gate(False):\n  risky(graph_break())\n  risky(c)\nt(1)",
    "for c in range(3):\n  with Gate(True), Gate(False):\n    if risky(graph_break()): continue",
    "try: missing\nexcept NameError as c:\n  with Gate(True), Gate(False): t(c, graph_break())",
    "try: risky(1)\nfinally:\n  with Gate(True):\n    for c in range(2): risky(graph_break())",
    "with Gate(True):\n  try: risky(graph_break())\n  except KeyError: risky(graph_break())",
]


class Reentered(unittest.TestCase):
    """Its extra enters and exits show, so the split is the judge of its text."""

    def check(self, pyc, **options):
        output = run("split", pyc, function="f", with_="reenter", **options).output
        self.assertEqual(kept_behaviour(dump(with_text(output, "f"))), kept_behaviour(output))

    def test_each_text_behaves_as_the_split(self):
        for body in REENTERED:
            with self.subTest(body):
                self.check(program("function", body))

    def test_a_break_in_a_cleanup_is_not_taken_for_a_whole_with(self):
        pyc = program("function", "with Gate(True), Gate(False):\n  risky(1)")
        code = dis.get_instructions(find_named(load(pyc), "Box.f"))
        cleanups = [one.offset for one in code if one.opname == "POP_EXCEPT"]
        points = set(cleanups) & set(offsets_of(pyc, "f", with_="reenter"))
        self.assertTrue(points)
        for at in points:
            with self.subTest(at=at):
                self.check(pyc, at=at)

    def test_each_entry_is_a_with_and_what_follows_it_is_one_if(self):
        source = "def f():\n    with a(), b():\n        graph_break()\n        work()\n    go_on()"
        text = split_text(source, with_="reenter")["text"]
        self.assertEqual(text.count("if ___completed"), 4, text)
        self.assertNotRegex(text, "___skip|__exit__|while")


class Cuts(unittest.TestCase):
    def check_points(self, title, pyc):
        expected = kept_behaviour(pyc)
        for nth, hand_over in enumerate(HAND_OVERS):
            offsets = offsets_of(pyc, "f", hand_over=hand_over)
            choices = [{"at": at} for at in (offsets if SWEEP else offsets[nth::2])]
            if b"graph_break" in pyc:
                choices.append({})
            for choice in choices:
                with self.subTest(title, hand_over=hand_over, **choice):
                    output = run("split", pyc, function="f", hand_over=hand_over, **choice).output
                    self.assertEqual(kept_behaviour(dump(with_text(output, "f"))), expected)

    def test_each_text_behaves_as_the_original(self):
        self.assertGreater(len(CUTS), 15)
        for kind, minor, title, body in CUTS:
            if int(minor) <= sys.version_info.minor:
                self.check_points(title, program(kind, body))

    @unittest.skipIf(sys.version_info < (3, 11), "it has no except*")
    def test_an_except_star_that_is_not_cut_stays_one(self):
        source = "def f(g):\n graph_break()\n try:\n  g()\n except* KeyError:\n  g(1)"
        text = split_text(source)["text"]
        self.assertIn("except* KeyError:", text)
        self.assertNotIn("___split_group", text)

    @unittest.skipIf(sys.version_info < (3, 11), "it has no except*")
    def test_the_lines_of_helpers_are_marked(self):
        entry = split_text("def f(g):\n try:\n  g()\n except* KeyError:\n  graph_break()")
        lines = zip(entry["text"].split("\n"), entry["lines"], strict=True)
        marked = "\n".join(
            text for text, line in lines if line.get("helper") and "nested" not in line
        )
        defined = compile(textwrap.dedent(marked), "", "exec").co_names
        self.assertEqual(defined, ("___split_group", "___left_to_raise"))

    def test_temporaries_are_not_listed_in_a_class_either(self):
        pyc = program("function", "t(t(1), graph_break(), dir())\n")
        for hand_over in HAND_OVERS:
            module = entry_of(run("split", pyc, hand_over=hand_over).output, "@0")
            self.assertEqual(kept_behaviour(dump(standalone(module))), kept_behaviour(pyc))

    def test_a_function_without_temporaries_calls_locals_as_it_is(self):
        source = "def f(x):\n    return locals()"
        self.assertEqual(entry_of(pyc_of(source), "f")["text"], source)

    def test_deleting_a_local_that_is_never_bound_raises_the_same(self):
        source = "def outer(x):\n def f():\n  del y\n  return x\n return f"
        made = execute(load(pyc_of(source)))["outer"](1)
        made.__code__ = made.__code__.replace(co_varnames=("x",))
        text = compiled_text(entry_of(dump(made.__code__), "@0"), made.__code__)
        errors = []
        for function in made, types.FunctionType(text, {}, closure=made.__closure__):
            with self.assertRaises(UnboundLocalError) as raised:
                function()
            errors.append(str(raised.exception))
        self.assertEqual(*errors)

    def test_an_async_generator_returns_no_value(self):
        entry = entry_of(pyc_of("async def f(a):\n yield\n a()\n pass"), "f")
        self.assertNotIn("return None", entry["text"])
        standalone(entry)

    def test_a_split_is_not_troubled_by_what_other_functions_list(self):
        source = "def other(x):\n return vars(x)\ndef f(g):\n return g()"
        for at in offsets_of(pyc_of(source), "f"):
            text = split_text(source, function="f", at=at)["text"]
            self.assertNotIn("___without_temporaries", text)

    def test_a_test_that_has_no_handler_is_named_and_its_text_still_runs(self):
        handler = " try:\n  missing\n except NameError:\n  t((a or 0) or b)\n"
        pyc = program("function", f"try:\n{handler}except KeyError:\n t(1)\n")
        entry = entry_of(pyc, "f")
        reason = "a test that the compiler has left out of its handler"
        self.assertEqual(entry.get("reason"), reason if has_test_without_handler(pyc) else None)
        source = f"{PRELUDE}\nclass Box(Base):\n{textwrap.indent(entry['text'], '    ')}"
        self.assertEqual(kept_behaviour(pyc_of(source)), kept_behaviour(pyc))
