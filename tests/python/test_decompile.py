"""Decompiled text: that it does what its code does, and that it reads like source."""

import ast
import contextlib
import dis
import io
import re
import sys
import textwrap
import unittest

from bridge import SWEEP, TESTS, VERSION, dump, load, pyc_of, report, run
from generator import KINDS
from known import is_known
from recompiling import compiled_text, entries_of, recompiled, standalone
from support import execute, figure, library_sources, named, printed_by, split
from test_cases import programs
from test_generated import behaviour, generated
from test_library import WORKLOADS, outcomes

NUMBER = re.compile(r"\d+")
TOUR = (TESTS / "programs/decompiling.py").read_text()
PIECES = (TESTS / "programs/texts/pieces.py").read_text()


def entry_of(source, name="f"):
    return report("decompile", pyc_of(source), function=name)["functions"][0]


def text_of(source):
    entry = entry_of(source, "@0")
    assert entry["exact"], entry["reason"]
    return entry["text"]


def output_of(code):
    output = io.StringIO()
    with contextlib.redirect_stdout(output):
        execute(code)
    return output.getvalue()


def is_miscompiled(text):
    """Early releases of 3.11 store the two values of `a, a = 0, 1` in the wrong order."""
    return (3, 11) <= sys.version_info < (3, 11, 4) and re.search(r"\b(\w+), \1 = ", text)


class Running(unittest.TestCase):
    def test_every_kind_of_statement_behaves_the_same(self):
        code = load(pyc_of(TOUR))
        self.assertEqual(printed_by(recompiled(code)), printed_by(code))
        self.assertEqual(printed_by(standalone(entries_of(code)[id(code)])), printed_by(code))

    def test_scripts_print_the_same(self):
        for path in sorted(TESTS.glob("programs/texts/scripts/*.py")):
            code = load(pyc_of(path.read_bytes()))
            with self.subTest(path.stem):
                expected = output_of(code)
                self.assertEqual(output_of(standalone(entries_of(code)[id(code)])), expected)
                self.assertEqual(output_of(recompiled(code)), expected)

    def test_programs_print_the_same(self):
        for name, pyc, expected in programs():
            with self.subTest(name):
                found = printed_by(recompiled(load(pyc)))
                if re.search(b"lineno|positions", pyc):  # the text has other line numbers
                    found, expected = NUMBER.sub("", found), NUMBER.sub("", expected)
                if not name.startswith("line_"):
                    self.assertEqual(found, expected)

    def test_generated_programs_behave_the_same(self):
        replaced = []
        for kind in KINDS:
            for seed in range(600 if SWEEP else 25):
                pyc = generated(seed, kind)
                entry = report("decompile", pyc, function="f")["functions"][0]
                if is_miscompiled(entry["text"]):
                    continue
                if not entry["exact"] and is_known("generated programs", f"{kind} {seed}"):
                    continue
                with self.subTest(seed=seed, kind=kind):
                    text = dump(recompiled(load(pyc), replaced=replaced))
                    # What a dropped generator held may die at once, or only with its cycle.
                    found = behaviour(text, places=False, collects=True)
                    self.assertTrue(found == behaviour(pyc, places=False, collects=True))
        self.assertGreater(replaced.count("Box.f"), 50)
        figure(f"{replaced.count('Box.f')} generated functions behave the same as their text")

    def test_library_modules_do_the_same_work(self):
        replaced = []
        for path in WORKLOADS:
            pyc = pyc_of(library_sources()[path], path)
            with self.subTest(path):
                text = dump(recompiled(load(pyc), replaced=replaced))
                self.assertEqual(outcomes(path, text), outcomes(path, pyc))
        self.assertGreater(len(replaced), 100)
        figure(f"{len(replaced)} library functions do their work as their text")

    def test_an_expression_can_be_cut_at_any_point(self):
        pyc = pyc_of(PIECES)
        for name in re.findall(r"^def (\w+)\(a, b\)", PIECES, re.MULTILINE):
            expected = execute(load(pyc))[name]((1, 2, 3), 2)
            for point in report("points", pyc, function=name):
                with self.subTest(function=name, offset=point["offset"]):
                    code = load(run("split", pyc, function=name, at=point["offset"]).output)
                    (head,) = [one for one in code.co_consts if getattr(one, "co_name", 0) == name]
                    function = execute(code)[name]
                    entry = report("decompile", dump(code), function=name)["functions"][0]
                    function.__code__ = compiled_text(entry, head)
                    self.assertEqual(function((1, 2, 3), 2), expected, entry["text"])


class Names(unittest.TestCase):
    def renamed(self, source, old, new):
        """With a name that no source can have, as pytest makes them."""
        assert len(old) == len(new)
        return load(pyc_of(source).replace(old.encode(), new.encode()))

    def test_a_local_that_is_no_identifier_gets_a_name(self):
        source = (
            "def f(___py_assert0):\n Xpy_assert0 = 2\n return lambda: Xpy_assert0 + ___py_assert0"
        )
        code = self.renamed(source, "Xpy_assert0", "@py_assert0")
        self.assertEqual(execute(recompiled(code))["f"](1)(), 3)

    def test_a_global_that_is_no_identifier_is_found_by_its_key(self):
        code = self.renamed("import math as Xpy\ndef f(): return Xpy.floor(2.5)", "Xpy", "@py")
        self.assertEqual(execute(recompiled(code))["f"](), 2)
        self.assertEqual(execute(standalone(entries_of(code)[id(code)]))["f"](), 2)

    def test_a_builtin_is_reached_where_the_program_has_its_name(self):
        source = "dict = None\ndef f(zip, b):\n return max(zip, b, key=abs)"
        for point in report("points", pyc_of(source), function="f"):
            code = split(source, function="f", at=point["offset"])
            self.assertEqual(execute(recompiled(code))["f"](1, -2), -2)

    def test_a_live_constant_gets_a_name(self):
        live = ["opsplit.opaque", 3, "torch.float32"]
        code = execute("def f(a): return a, 'hidden'")["f"].__code__
        constants = [live if one == "hidden" else one for one in code.co_consts]
        (entry,) = report("decompile", dump(code.replace(co_consts=tuple(constants))))["functions"]
        self.assertEqual(
            entry["constants"], [{"name": "___float32", "text": "torch.float32", "number": 3}]
        )
        self.assertEqual(execute(standalone(entry), ___float32=32)["f"](1), (1, 32))

    def test_a_logged_resume_function_keeps_a_parameter_that_dead_code_assigns(self):
        code = split("def f(x):\n y = x + 1\n graph_break()\n return y")
        (resume,) = named(code, "torch_dynamo_resume")
        log = f"ORIGINAL BYTECODE {resume.co_name} a.py line 1\n{dis.Bytecode(resume).dis()}"
        entry = report("decompile", log.encode(), log=True, python=VERSION)["functions"][-1]
        self.assertRegex(entry["text"], r"^def \w+\(.*, y\):")


class Reading(unittest.TestCase):
    def check_reads_as(self, source):
        try:
            expected = ast.dump(ast.parse(source))
        except SyntaxError:
            return
        text = text_of(source)
        self.assertEqual(ast.dump(ast.parse(text)), expected, text)

    def test_statements_come_back_as_they_were_written(self):
        for body in [
            "return a + b * -c ** 2, (a + b) * c, a - (b - c)",
            "if a and (not b):\n    g()\nelif a < b <= c:\n    h()\nelse:\n    k()\nz()",
            "for x, y in a:\n    if x:\n        break\nelse:\n    g()\nz()",
            "while a:\n    a = a.next\nz()",
            "try:\n    g()\nexcept E as e:\n    h(e)\nelse:\n    k()\nfinally:\n    z()",
            "with a as x, b:\n    x.y += 1\nz()",
            "return [x for x in a if x], {k: v for k, v in b}, sum(x for x in c)",
            "g(a if b else c, *a, k=a or b, **c)",
            "return f'{a!r} and {b:>{c}}'",
            "a = b.x = None\nb, c = 0, g()",
            "match a:\n case 0 | 1: g()\n case K([x, *_], k={'a': y}) if b: h()\n case z: k()\nz()",
        ]:
            self.check_reads_as("def f(a, b, c):\n" + textwrap.indent(body, "    "))

    def test_definitions_come_back_as_they_were_written(self):
        for source in [
            "limit: int = 4\nclass A:\n 'Words.'\n label: str\n size: int = 2\n def f(self): pass",
            "from __future__ import annotations\nx: list[A] = []\ndef f(a: A | B = 1) -> C: pass",
            "class A:\n __x = 1\n def __f(self, __y): return self.__x, __y, super().g()",
            "@d\ndef f[T: int, *Ts, **P](x: T = 1) -> T: g()\nclass A[T](B): pass\ntype X[T] = T",
            "x = t'{a!r:>{b}} and {c}'",
        ]:
            self.check_reads_as(source)

    def test_a_docstring_keeps_its_lines(self):
        source = 'def f():\n    """One.\n\n    Two "2".\n    """'
        self.assertEqual(text_of(source), source)

    def test_helper_code_points_to_the_text_that_spells_it(self):
        entries = report("decompile", pyc_of("class A:\n def f(self, a: int): pass"))["functions"]
        helpers = [(one["function"], one["shownIn"]) for one in entries if "shownIn" in one]
        self.assertEqual(len(helpers), int(sys.version_info >= (3, 14)))
        for _, parent in helpers:
            self.assertIn("a: int", entries[parent]["text"])

    def test_a_split_reads_as_a_head_and_a_resume_function(self):
        code = split("def f(x):\n    return max(x, graph_break())")
        (resume,) = named(code, "torch_dynamo_resume")
        entries = entries_of(code)
        self.assertIn(f"return {resume.co_name}([], [], ", entries[id(code.co_consts[0])]["text"])
        self.assertIn("return ___stack0(___stack1, ___stack2)", entries[id(resume)]["text"])

    def test_what_python_cannot_spell_is_marked(self):
        pyc = pyc_of("def f(a): return a.Xattribute").replace(b"Xattribute", b"@attribute")
        entry = report("decompile", pyc, function="f")["functions"][0]
        self.assertEqual((entry["exact"], entry["reason"]), (False, "a name that is no identifier"))
        self.assertIn("a.@attribute", entry["text"])
        self.assertNotIn("standalone", entry)

    def test_each_span_knows_its_instructions(self):
        source = "def f(a):\n    return g('é😀', a.b)"
        entry = entry_of(source)
        ops = {one.offset: one.opname for one in dis.get_instructions(execute(source)["f"])}
        units = entry["text"].split("\n")[1].encode("utf-16-le")
        spans = {
            units[2 * span["start"] : 2 * span["end"]].decode("utf-16-le"): ops[span["offsets"][0]]
            for span in entry["lines"][1]["spans"]
        }
        self.assertEqual((spans["a.b"], spans["g"]), ("LOAD_ATTR", "LOAD_GLOBAL"))
        self.assertEqual({at for line in entry["lines"] for at in line["offsets"]}, set(ops))

    def test_a_folded_line_claims_no_instruction_of_another(self):
        lines = entry_of("def f(a):\n    g(b := a)\n    a, b = b, g(a)\n    return b")["lines"]
        offsets = [at for line in lines for at in line["offsets"]]
        self.assertEqual(offsets, sorted(set(offsets)))

    def test_long_and_deep_code(self):
        for body in [
            "return " + "+".join(["a"] * 400),
            "return " + " or ".join(f"a == {n} and {n}" for n in range(2000)),
            "\n ".join(f"if a == {n}: return {n}" for n in range(2000)),
            "if a == 0: a()\n " + "\n ".join(f"elif a == {n}: a = {n}" for n in range(1, 150)),
            "match a:\n  " + "\n  ".join(f"case {n}: return {n}" for n in range(1000)),
            "return [" + ", ".join(f"a + {n}" for n in range(2000)) + "]",
        ]:
            source = f"def f(a):\n {body}"
            entry = entry_of(source)
            self.assertEqual(execute(standalone(entry))["f"](7), execute(source)["f"](7))
