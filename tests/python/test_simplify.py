"""The stage that takes bookkeeping out of a split's text.

It knows TorchDynamo's code by its names, so these tests write such code as Python.
"""

import random
import textwrap
import unittest

from bridge import SWEEP, pyc_of, report, run
from known import is_known
from support import execute, figure


def function_of(body):
    return "def f(x, y):\n" + textwrap.indent(textwrap.dedent(body).strip(), "    ")


def text_of(source):
    (entry,) = report("decompile", pyc_of(source), function="f")["functions"]
    assert entry["exact"], (entry["reason"], source)
    return entry["text"]


class Passes(unittest.TestCase):
    def assert_becomes(self, body, expected):
        self.assertEqual(text_of(function_of(body)), function_of(expected))

    def test_a_list_that_never_escapes_becomes_its_items(self):
        self.assert_becomes(
            """
            ___a = [x][0:1]
            ___a.extend([y])
            ___b = [___a]
            ___b[0][0:0] = [net(x)]
            ___a[1:] = [___a[2]]
            ___c = ___b[-1]
            del ___b[-1]
            return __resume_at_2([], ___b, *___c)
            """,
            "return __resume_at_2([], [], net(x), y)",
        )

    def test_copies_and_their_dels_go(self):
        self.assert_becomes(
            """
            ___a = ___b = x
            g((tmp_1 := y).a, (tmp_2 := h)())
            z = __resume_at_2(___a, ___b, tmp_1)
            del ___a, tmp_1
            return z
            """,
            "g(y.a, h())\nz = __resume_at_2(x, x, y)\nreturn z",
        )

    def test_a_copy_holds_from_a_try_into_its_else(self):
        self.assert_becomes(
            "try:\n ___a = x\n g()\nexcept E:\n h()\nelse:\n __resume_at_2(___a)",
            "try:\n    g()\nexcept E:\n    h()\nelse:\n    __resume_at_2(x)",
        )

    def test_the_dels_of_a_driver_share_a_line(self):
        split = run("split", pyc_of("def f():\n yield\n graph_break()"), hand_over="driver")
        text = report("decompile", split.output, function="f")["functions"][0]["text"]
        self.assertRegex(text, r"del ___\w+, ___")
        self.assertNotRegex(text, r"(?m)del ___.*\n *del ___|^ *___sent$")

    def test_a_copy_stays_if_its_source_changes(self):
        body = "___a = x\nx = g()\nreturn __resume_at_2(___a, x)"
        self.assert_becomes(body, body)

    def test_effects_keep_their_order(self):
        self.assert_becomes(
            "___a = g()\n___b = h()\nreturn __resume_at_2(___b, ___a)",
            "___a = g()\nreturn __resume_at_2(h(), ___a)",
        )

    def test_a_graph_gets_its_inputs_together(self):
        leave = "__import_torch_dot__dynamo_dot_utils.record_pregraph_bytecode_exit(x)"
        self.assert_becomes(
            f"___a = x.a\n___b = y.b\n{leave}\nreturn __compiled_fn_1(___a, y, ___b)",
            f"___inputs = x.a, y, y.b\n{leave}\nreturn __compiled_fn_1(*___inputs)",
        )

    def test_the_same_names_in_ordinary_code_stay(self):
        body = "___a = [x]\ntmp_1 = ___a\ndel ___a\nreturn g(*tmp_1)"
        self.assert_becomes(body, body)


class Program:
    """Moves values through generated names and lists, among effects and control flow."""

    def __init__(self, seed):
        self.chance = random.Random(seed)
        self.names = self.effects = 0

    def effect(self, *arguments):
        self.effects += 1
        return f"t({', '.join([str(self.effects), *arguments])})"

    def value(self, values, lists, depth=0):
        pick = self.chance.choice
        inner = lambda: self.value(values, lists, depth + 1)  # noqa: E731
        forms = [lambda: pick(values)] * 4 + [lambda: "7", lambda: "shared"]
        if lists:
            forms += [lambda: pick(lists), lambda: f"{pick(lists)}[{pick([0, -1])}]"]
        if depth < 2:
            forms += [
                lambda: self.effect(inner(), inner()),
                lambda: self.effect(f"*{self.list(values, lists)}"),
                lambda: f"({inner()} and {inner()})",
                lambda: f"(x := {inner()})",
                lambda: f"{{'k': {inner()}}}",
                lambda: self.list(values, lists, depth + 1),
            ]
        return pick(forms)()

    def list(self, values, lists, depth=1):
        if lists and self.chance.random() < 0.4:
            return self.chance.choice(lists) + self.chance.choice(["", "[0:1]", "[:]", "[-2:]"])
        items = [self.value(values, lists, depth + 1) for _ in range(self.chance.randint(1, 2))]
        return f"[{', '.join(items)}]"

    def fresh(self):
        self.names += 1
        return self.chance.choice(["___v", "tmp_"]) + str(self.names)

    def simple(self, values, lists):
        pick = self.chance.choice
        value, items = self.value(values, lists), self.list(values, lists)
        roll = self.chance.random()
        if roll < 0.4:
            kind, given = (values, value) if roll < 0.22 else (lists, items)
            kind.append(self.fresh())
            return f"{kind[-1]} = {pick(['', '', 'y = '])}{given}"
        if roll < 0.7 and lists:
            changes = [f"[0:0] = {items}", f"[1:] = {items}", f"[0] = {value}", f".append({value})"]
            return pick(lists) + pick([*changes, f".extend({items})"])
        targets = f"{pick(values)}, {pick(values)}"
        return pick([f"{pick(values)} = {value}", f"{targets} = {value}, y", self.effect(value)])

    def suite(self, values, lists, depth, in_loop):
        values, lists, lines = [*values], [*lists], []

        def block(head, loops=in_loop):
            return [head, *("  " + each for each in self.suite(values, lists, depth + 1, loops))]

        for _ in range(self.chance.randint(1, 7 - 2 * depth)):
            roll = self.chance.random() if depth < 2 else 1
            if roll < 0.1:
                lines += block(f"if {self.effect()} % 2:") + block("else:") * (roll < 0.05)
            elif roll < 0.15:
                lines += block("for y in range(2):", True)
            elif roll < 0.22:
                lines += block("try:") + block("except KeyError:" if roll < 0.2 else "finally:")
                lines += block("else:") if roll < 0.18 else []
            elif roll < 0.25:
                lines += block("with suppress(KeyError):")
            else:
                lines.append(self.simple(values, lists))
        ending = f"return __resume_at_1({', '.join(self.chance.choices(values + lists, k=3))})"
        if not depth or self.chance.random() < 0.2:
            lines.append(self.chance.choice([ending, "break", "continue"]) if in_loop else ending)
        return lines

    def source(self):
        return function_of("\n".join(self.suite(["x", "y"], [], 0, False)))


def trail_of(source, start):
    """An effect changes a global and any list that it gets, and now and then raises."""
    trail = [None] * start

    def t(*arguments):
        trail.append(repr(arguments))
        names["shared"] = len(trail)
        for each in arguments:
            if isinstance(each, list) and len(each) < 5:
                each.append(len(trail))
        if len(trail) % 11 == 0:
            raise KeyError
        return len(trail)

    header = "from contextlib import suppress\n"
    names = execute(compile(header + source, "<test>", "exec"), t=t, shared=0, __resume_at_1=t)
    try:
        trail.append(names["f"](1, 2))
    except KeyError:
        trail.append("raised")
    return trail


class Generated(unittest.TestCase):
    def test_the_text_does_what_the_code_does(self):
        before = after = 0
        for seed in range(5000 if SWEEP else 120):
            source = Program(seed).source()
            entry = report("decompile", pyc_of(source), function="f")["functions"][0]
            if not entry["exact"] and is_known("generated programs", f"to simplify {seed}"):
                continue
            self.assertTrue(entry["exact"], source)
            text = entry["text"]
            for start in (0, 1, 6):
                self.assertEqual(
                    trail_of(text, start), trail_of(source, start), f"{source}\n{text}"
                )
            before += source.count("___v") + source.count("tmp_")
            after += text.count("___") + text.count("tmp_")
        figure(f"simplifying leaves {after} of {before} mentions of generated names")
        self.assertLess(after, before)
