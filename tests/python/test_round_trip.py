import dis
import marshal
import math
import sys
import unittest

import bridge
from bridge import attempt, dump, load, pyc_of, run
from support import exact, figure, library, walk

CONSTANTS = (
    *(None, True, False, ..., StopIteration, 0, -1, 2**31 - 1, -(2**31), 2**31, -(10**50), 7**9000),
    *(0.0, -0.0, 1e300, 5e-324, math.inf, -math.inf, math.nan, 0.1, 1j, complex(-0.0, math.nan)),
    *("", "é\0\n'\"\\", "\ud800", "😀", "x" * 300, b"", bytes(range(256)), (), ((1,), (1.0, True))),
    *(frozenset(), frozenset({1, "a", (2, 3)}), tuple(range(300))),
    *([slice(1, None, -2)] if sys.version_info >= (3, 14) else []),
)
WITH_CONSTANTS = (lambda: None).__code__.replace(co_consts=CONSTANTS)


def through_text(pyc):
    return run("asm", run("text", pyc).output).output


class RoundTrip(unittest.TestCase):
    def test_the_standard_library_comes_back_byte_for_byte(self):
        objects = 0
        for name, code, pyc in library():
            again = load(run("rewrite", pyc, passes="none").output)
            self.assertTrue(exact(again) == exact(code), name)
            objects += len(list(walk(code)))
        self.assertGreater(objects, 5000)
        figure(f"{objects} code objects round-trip and verify")

    def test_the_standard_library_comes_back_through_text(self):
        for name, code, pyc in library(120):
            self.assertTrue(exact(load(through_text(pyc))) == exact(code), name)

    def test_every_kind_of_constant(self):
        pyc = dump(WITH_CONSTANTS)
        for again in run("rewrite", pyc, passes="none").output, through_text(pyc):
            self.assertEqual(exact(load(again)), exact(WITH_CONSTANTS))

    def test_older_marshal_formats(self):
        code = compile("x = (1.5, 2j, 'é', 10**30, 'x', 'x')", "old", "exec")
        for version in range(2, marshal.version + 1):
            pyc = dump(code)[:16] + marshal.dumps(code, version)
            self.assertEqual(exact(load(run("rewrite", pyc, passes="none").output)), exact(code))

    def test_every_form_of_header(self):
        pyc = pyc_of("x = 1")
        for flags in 0, 1, 3:
            stamped = pyc[:4] + bytes([flags, 0, 0, 0]) + b"\x81\x82\x83\xff5678" + pyc[16:]
            self.assertEqual(run("rewrite", stamped).output[:16], stamped[:16])
            self.assertEqual(through_text(stamped)[:16], stamped[:16])

    def test_another_version_is_named(self):
        result = attempt("dis", (3425).to_bytes(2, "little") + pyc_of("")[2:])
        self.assertEqual(result.status, bridge.BAD_INPUT)
        self.assertRegex(result.message, r"Python 3\.9.*3\.10 to 3\.15")

    def test_text_as_people_save_it(self):
        pyc = pyc_of("def f(é):\n  try: return é + 'ü'\n  finally: pass")
        text = run("text", pyc).output
        saved = b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n").replace(b"    ", b"\t")
        self.assertEqual(run("asm", saved).output, run("asm", text).output)
        typed = text.replace("'é'".encode(), "é".encode())
        self.assertNotEqual(typed, text)
        self.assertEqual(exact(load(run("asm", typed).output)), exact(load(pyc)))
        self.assertIn(
            "expected a name", attempt("asm", typed.replace(b"\xc3\xa9", b"\xe9")).message
        )

    def test_fused_pairs_come_apart_when_a_slot_outgrows_them(self):
        text = run("text", pyc_of("def f():\n  a, b = g()\n  return a - b")).output.decode()
        padding = "".join(f"  variable p{n} local\n" for n in range(20))
        edited = load(
            run("asm", text.replace("  variable a", padding + "  variable a").encode()).output
        )
        namespace = {"g": lambda: (5, 3)}
        exec(edited, namespace)
        self.assertEqual(namespace["f"](), 2)
        self.assertFalse(
            [i for i in dis.get_instructions(namespace["f"]) if i.opname.count("FAST") > 1]
        )
