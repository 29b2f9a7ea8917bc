"""What this version's `dis` prints, with any flags, reads back row for row."""

import contextlib
import dis
import inspect
import io
import random
import unittest

from bridge import VERSION, report
from support import execute, library, walk

FLAGS = ["show_caches", "adaptive", "show_offsets", "show_positions"]
KNOWN_FLAGS = [flag for flag in FLAGS if flag in inspect.signature(dis.dis).parameters]


def printed(code, **flags):
    with contextlib.redirect_stdout(io.StringIO()) as text:
        dis.dis(code, depth=0, **flags)
    return text.getvalue()


def rows_of(code):
    instructions = dis.get_instructions(code)
    return [(one.offset, one.opname) for one in instructions if one.opname != "EXTENDED_ARG"]


class Reading(unittest.TestCase):
    def check(self, text, *codes):
        found = report("dis", text.encode(errors="backslashreplace"), log=True, python=VERSION)
        rows = [
            [(one["offset"], one["op"]) for one in listing["instructions"]]
            for listing in found["functions"]
        ]
        self.assertEqual(rows, [rows_of(code) for code in codes])
        self.assertIn(VERSION, found["log"]["pythons"])
        self.assertEqual([one["faults"] for one in found["functions"]], [[]] * len(codes))
        return found

    def test_library_functions_with_any_flags(self):
        chance = random.Random(1)
        for name, module, _ in library(4):
            codes = list(walk(module))
            for code in chance.sample(codes, min(len(codes), 30)):
                flags = {flag: chance.random() < 0.4 for flag in KNOWN_FLAGS}
                with self.subTest(module=name, function=code.co_name, flags=flags):
                    self.check(printed(code, **flags), code)

    def test_two_listings_in_a_row(self):
        names = execute("def f(x): return x\ndef g(x):\n  for y in x: yield y")
        f, g = names["f"].__code__, names["g"].__code__
        self.check(printed(f) + printed(g) + printed(f), f, g, f)

    def test_constants_that_look_like_a_loggers_marks(self):
        for text in [
            "list[_Item]",
            "[__guards] x",
            "[0/1] x",
            "[rank3]",
            '] {"str": ["a", 0]}',
            '] {"frame_id": 0, "frame_compile_id": 0}',
            "] INLINING <code object",
            "ORIGINAL BYTECODE f a.py line 3",
        ]:
            code = execute(f"def f(x):\n  x({text!r})\n  return x")["f"].__code__
            lines = ["ORIGINAL BYTECODE f a.py line 1", *printed(code).splitlines()]
            with self.subTest(text=text):
                self.assertEqual(
                    self.check(printed(code), code)["log"],
                    self.check(printed(code).replace(text, "plain"), code)["log"],
                )
                for prefix in ["", "V1226 a.py:1] [0/0] [__bytecode] "]:
                    self.check("".join(f"{prefix}{line}\n" for line in lines), code)

    @unittest.skipUnless("adaptive" in KNOWN_FLAGS, "it does not specialise")
    def test_code_that_has_run(self):
        f = execute("def f(x):\n  for y in range(99): x += y * len('a')\n  return x")["f"]
        for _ in range(20):
            f(1)
        found = self.check(printed(f, adaptive=True, show_caches=True), f.__code__)
        names = [one.get("specialised") for one in found["functions"][0]["instructions"]]
        self.assertIn("BINARY_OP_ADD_INT", names)
