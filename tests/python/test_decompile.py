"""Decompiled text: that it is exact, by running it, and that it reads like source."""

import ast
import collections
import dis
import re
import sys
import textwrap
import unittest

from bridge import SWEEP, TESTS, dump, load, pyc_of, report, run
from generator import KINDS, Generator
from recompiling import compiled_text, entries_of, is_function, recompiled
from support import execute, figure, library, library_sources, named, printed_by, split, walk
from test_cases import programs
from test_generated import behaviour, generated
from test_library import WORKLOADS, outcomes

NUMBER = re.compile(r"\d+")
MIDWAY = ("LOAD_CONST", "LOAD_CLOSURE", "LOAD_FAST", "BUILD_TUPLE", "MAKE_FUNCTION")
TOUR = (TESTS / "programs/decompiling.py").read_text()


def entry_of(source, name="f"):
    return report("decompile", pyc_of(source), function=name)["functions"][0]


def size_of(tree):
    return sum(1 for _ in ast.walk(tree))


class Spellable(Generator):
    """Without the two statements that are never exact."""

    def clauses(self):
        clauses = super().clauses()
        return self.clauses() if re.search(r"match|except\*", str(clauses)) else clauses


def is_miscompiled(text):
    """Early releases of 3.11 store the two values of `a, a = 0, 1` in the wrong order."""
    return (3, 11) <= sys.version_info < (3, 11, 4) and re.search(r"\b(\w+), \1 = ", text)


class Running(unittest.TestCase):
    def test_every_kind_of_statement_is_exact_and_behaves_the_same(self):
        code = load(pyc_of(TOUR))
        reasons = {
            entry["function"]: entry.get("reason")
            for entry in entries_of(code).values()
            if not entry["exact"] and "<genexpr>" not in entry["function"]
        }
        self.assertEqual({name for name in reasons if "__annotate__" not in name}, set(), reasons)
        self.assertEqual(printed_by(recompiled(code)), printed_by(code))
        module = compile(entries_of(code)[id(code)]["text"], "text", "exec")
        self.assertEqual(printed_by(module), printed_by(code))

    def test_programs_print_the_same(self):
        for name, pyc, expected in programs():
            with self.subTest(name):
                found = printed_by(recompiled(load(pyc)))
                if re.search(b"lineno|positions", pyc):  # the text has other line numbers
                    found, expected = NUMBER.sub("", found), NUMBER.sub("", expected)
                if not name.startswith("line_"):
                    self.assertEqual(found, expected)

    def test_generated_programs_behave_the_same(self):
        exact = 0
        for kind in KINDS:
            for seed in range(600 if SWEEP else 40):
                pyc = generated(seed, kind, maker=Spellable if seed % 8 else Generator)
                entry = report("decompile", pyc, function="f")["functions"][0]
                if is_miscompiled(entry["text"]):
                    continue
                exact += entry["exact"]
                with self.subTest(seed=seed, kind=kind):
                    # What a dropped generator held may die at once, or only with its cycle.
                    found = behaviour(dump(recompiled(load(pyc))), places=False, collects=True)
                    self.assertTrue(found == behaviour(pyc, places=False, collects=True))
        self.assertGreater(exact, 80)
        figure(f"{exact} generated functions are exact, and behave the same")

    def test_library_modules_do_the_same_work(self):
        for path in WORKLOADS:
            pyc = pyc_of(library_sources()[path], path)
            with self.subTest(path):
                self.assertEqual(outcomes(path, dump(recompiled(load(pyc)))), outcomes(path, pyc))

    def test_ordinary_splits_are_exact_at_every_point(self):
        source = (
            "def f(x, y):\n z = x.upper() + str(max(len(x), y, key=abs))\n"
            " if y: z *= 2\n return [z, *x], lambda: z"
        )
        pyc = pyc_of(source)
        ops = {one.offset: one.opname for one in dis.get_instructions(execute(source)["f"])}
        for point in report("points", pyc, function="f"):
            code = load(run("split", pyc, function="f", at=point["offset"]).output)
            entries = entries_of(code)
            (head,) = [one for one in walk(code) if one.co_name == "f"]
            with self.subTest(point["offset"]):
                result, closure = execute(recompiled(code))["f"]("ab", 1)
                self.assertEqual((result, closure()), (["AB2AB2", "a", "b"], "AB2AB2"))
                # No text can resume just before a keyword call, or while a closure is made.
                is_midway = ops[point["offset"]].startswith(MIDWAY)
                self.assertTrue(entries[id(head)]["exact"] or is_midway, ops[point["offset"]])


class Reading(unittest.TestCase):
    def test_source_comes_back_as_it_was_written(self):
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
        ]:
            source = "def f(a, b, c):\n" + textwrap.indent(body, "    ")
            text = entry_of(source)["text"]
            self.assertEqual(ast.dump(ast.parse(text)), ast.dump(ast.parse(source)), text)

    def test_a_split_reads_as_a_head_and_a_resume_function(self):
        code = split("def f(x):\n    return max(x, graph_break())")
        (resume,) = named(code, "torch_dynamo_resume")
        entries = entries_of(code)
        head = entries[id(code.co_consts[0])]["text"]
        self.assertIn("___stack0, ___stack1, ___stack2 = max, x, graph_break()", head)
        self.assertIn("___stack0, ___stack1, ___stack2", entries[id(resume)]["text"])
        self.assertTrue(entries[id(resume)]["exact"] and entries[id(code.co_consts[0])]["exact"])

    def test_what_python_cannot_spell_is_marked(self):
        for body, reason, word in [
            ("with x:\n  graph_break()\n  x()", "carried", "goto"),
            ("for i in x:\n  graph_break()\n  x()", "loop", "for "),
        ]:
            code = split(f"def f(x):\n {body}")
            entry = entries_of(code)[id(named(code, "torch_dynamo_resume")[0])]
            self.assertFalse(entry["exact"])
            self.assertIn(reason, entry["reason"])
            self.assertIn(word, entry["text"])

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
            "\n ".join(f"if a == {n}: return {n}" for n in range(2000)),
            "if a == 0: a()\n " + "\n ".join(f"elif a == {n}: a = {n}" for n in range(1, 150)),
            "return [" + ", ".join(f"a + {n}" for n in range(2000)) + "]",
        ]:
            source = f"def f(a):\n {body}"
            entry = entry_of(source)
            self.assertTrue(entry["exact"], entry.get("reason"))
            self.assertEqual(execute(entry["text"])["f"](7), execute(source)["f"](7))


class Library(unittest.TestCase):
    def test_most_functions_are_exact_and_no_larger_than_their_source(self):
        reasons = collections.Counter()
        ratios = []
        for name, code, _ in library(25):
            entries = entries_of(code)
            sources = {
                (node.name, min(one.lineno for one in [node, *node.decorator_list])): node
                for node in ast.walk(ast.parse(library_sources()[name]))
                if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
            }
            for function in filter(is_function, walk(code)):
                entry = entries[id(function)]
                reasons[entry.get("reason")] += 1
                source = sources.get((function.co_name, function.co_firstlineno))
                if entry["exact"]:
                    with self.subTest(module=name, function=entry["function"]):
                        compiled_text(entry, function)
                if entry["exact"] and source:
                    ratios.append(size_of(ast.parse(entry["text"]).body[0]) / size_of(source))
        share = reasons[None] / reasons.total()
        small = sum(ratio <= 1.5 for ratio in ratios) / len(ratios)
        self.assertGreater(share, 0.9)
        self.assertGreater(small, 0.9)
        figure(
            f"{share:.2%} of {reasons.total()} functions are exact, {small:.2%} of them at most "
            f"1.5 times their source's tree; the rest: {dict(reasons.most_common()[1:])}"
        )
