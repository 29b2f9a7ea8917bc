"""`diff` sees through positions and layout, and never calls different code equivalent."""

import ast
import dis
import marshal
import random
import sys
import unittest
from collections import Counter

from bridge import BAD_INPUT, OK, SWEEP, VERSION, attempt, diff, dump, pyc_of, report, run
from support import figure, library, library_sources, walk


def verdicts(old, new, **options):
    functions = diff(pyc_of(old), pyc_of(new), **options)["functions"]
    return {entry["function"]: entry["verdict"] for entry in functions}


def verdict_on_f(old, new):
    return verdicts(old, new, function="f")["f"]


class Verdicts(unittest.TestCase):
    def test_positions_do_not_count(self):
        old = "class A:\n def f(a, b):\n  c = a; return g(c, b, lambda: 1)"
        new = (
            "\n" * 300 + "class A:\n def f(a, b):\n  pass\n  c = a\n  return g(c,\n b,\n lambda: 1)"
        )
        self.assertEqual(set(verdicts(old, new).values()), {"identical"})

    def test_layout_makes_code_equivalent(self):
        for old, new in [
            ("if a: b()\n else: c()", "if not a: c()\n else: b()"),
            ("if a in z: b()\n else: c()", "if a not in z: c()\n else: b()"),
            ("if a is None: b()\n else: c()", "if a is not None: c()\n else: b()"),
            (
                "if a: b()\n g(1, 2)\n return h()",
                "if a:\n  b(); g(1, 2); return h()\n g(1, 2); return h()",
            ),
            (
                "if a: k = lambda: 1\n else: k = lambda: 2\n return k",
                "if not a: k = lambda: 2\n else: k = lambda: 1\n return k",
            ),
        ]:
            with self.subTest(old):
                found = verdicts(f"def f(a):\n {old}", f"def f(a):\n {new}")
                self.assertEqual(found.pop("f"), "equivalent")
                self.assertEqual(set(found.values()), {"identical"})

    def test_what_a_program_can_see_counts(self):
        for old, new in [
            ("def f(): return 1", "def f(): return True"),
            ("def f(): return 0.0", "def f(): return -0.0"),
            ("def f(): return ((1, 2), 3)", "def f(): return ((1, 2.0), 3)"),
            ("def f(): return 1 << 70", "def f(): return -1 << 70"),
            (f"def f(): return '{'a' * 999}b'", f"def f(): return '{'a' * 999}c'"),
            ("def f(a, b): return a", "def f(b, a): return a"),
            ("def f(a): pass", "def f(*a): pass"),
            ("def f(a): pass", "def f(a, /): pass"),
            ("def f(): 'one'", "def f(): 'two'"),
            ("def f(): yield", "async def f(): yield"),
            ("def f(a):\n if a: b()\n else: c()", "def f(a):\n if a: c()\n else: b()"),
            ("def f(a): return a in z", "def f(a): return a not in z"),
            ("def f():\n try: a(); b()\n except: c()", "def f():\n a()\n try: b()\n except: c()"),
            ("def f():\n while True: pass", "def f():\n while True: g()"),
        ]:
            with self.subTest(old):
                self.assertEqual(verdict_on_f(old, new), "different")

    def test_a_set_has_no_order(self):
        old, new = "def f(a): return a in {0, 8, 16}", "def f(a): return a in {16, 8, 0}"
        self.assertEqual(verdict_on_f(old, new), "identical")

    def test_each_code_object_has_its_own_verdict(self):
        old = "def f(): return lambda: 1\ndef gone(): pass"
        new = "def f(): return lambda: 2\ndef come(): pass"
        expected = {"<module>": "different", "f": "identical", "f.<locals>.<lambda>": "different"}
        self.assertEqual(verdicts(old, new), {**expected, "come": "added", "gone": "removed"})
        self.assertEqual(verdicts(old, new, function="gone"), {"gone": "removed"})

    def test_rows_hold_both_listings_and_mark_the_parting(self):
        old, new = pyc_of("def f(a): return g(a, 1) + 2"), pyc_of("def f(a): return g(a, 3, 4) + 2")
        (entry,) = diff(old, new, function="f")["functions"]
        for side, pyc in [("old", old), ("new", new)]:
            listed = report("dis", pyc, function="f")["functions"][0]["instructions"]
            offsets = [row[side] for row in entry["rows"] if row[side] is not None]
            self.assertEqual(offsets, [each["offset"] for each in listed])
        self.assertRegex(entry["excerpt"], r"(?m)^-> +\d+  LOAD_\w+ 1 +! +\d+  LOAD_\w+ 3$")
        first_unlike = next(row for row in entry["rows"] if not row["same"])
        self.assertTrue(first_unlike["parting"])
        self.assertTrue(entry["rows"][-1]["same"])

    @unittest.skipIf(sys.version_info < (3, 13), "line breaks decide which jumps are threaded")
    def test_library_modules_are_the_same_without_their_line_breaks(self):
        for name in ["argparse.py", "dataclasses.py", "asyncio/base_events.py"]:
            source = library_sources()[name]
            found = diff(pyc_of(source), pyc_of(ast.unparse(ast.parse(source))))
            self.assertNotEqual(found["verdict"], "different", name)


# ---- Mutations ----


def reading(instruction):
    return instruction["op"].removesuffix("_BORROW").removesuffix("_CHECK")


def effect_at(instructions, start):
    """What is done first from there on, or None where only `diff` could tell."""
    by_start = {each["start"]: each for each in instructions}
    instruction = by_start.get(start)
    while instruction and instruction["op"] in ("NOP", "NOT_TAKEN"):
        instruction = by_start.get(instruction["start"] + len(instruction["bytes"]) // 2)
    if not instruction or "JUMP" in instruction["op"]:
        return None
    # A pair starts as its first half does, and RETURN_CONST as a load.
    kind = reading(instruction)
    return "LOAD" if kind.startswith(("LOAD", "RETURN_CONST")) else kind.split("_")[0]


def with_argument(code, offset, argument):
    changed = bytearray(code.co_code)
    changed[offset + 1] = argument
    return code.replace(co_code=bytes(changed))


def listing_of(code):
    return report("dis", dump(code), function="@0")["functions"][0]


def instruction_at(mutant, offset):
    """Empty if the mutant no longer decodes, which would be too easy."""
    if attempt("dis", dump(mutant), function="@0").status != OK:
        return {}
    return next(each for each in listing_of(mutant)["instructions"] if each["offset"] == offset)


def mutate_operand(code, listing, chance):
    choices = [each for each in listing["instructions"] if "arg" in each and "target" not in each]
    chosen = chance.choice(choices or [None])
    if not chosen or chosen["depth"] is None:
        return None
    argument = chosen["arg"] & 255 ^ 1 << chance.randrange(4)
    # CPython trusts the operands of these when it makes a code object.
    names_slot = dis.opmap[chosen["op"]] in dis.haslocal + dis.hasfree
    if names_slot and ("," in chosen["meaning"] or argument >= code.co_nlocals):
        return None
    mutant = with_argument(code, chosen["offset"], argument)
    after = instruction_at(mutant, chosen["offset"])
    if not after:
        return None
    reads_the_same = "meaning" in chosen and after.get("meaning") == chosen["meaning"]
    return None if reads_the_same and chosen["op"] == "LOAD_CONST" else mutant


def mutate_target(code, listing, chance):
    instructions = listing["instructions"]
    jumps = [each for each in instructions if "target" in each and each["op"] != "END_ASYNC_FOR"]
    chosen = chance.choice(jumps or [None])
    if not chosen or chosen["depth"] is None:
        return None
    mutant = with_argument(code, chosen["offset"], (chosen["arg"] + chance.randint(-9, 9)) & 255)
    target = instruction_at(mutant, chosen["offset"]).get("target")
    effects = effect_at(instructions, chosen["target"]), effect_at(instructions, target)
    return mutant if None not in effects and effects[0] != effects[1] else None


def varint(number, mark=0):
    groups = [number >> shift & 63 for shift in range(24, -1, -6) if number >> shift or not shift]
    groups = [group | 64 for group in groups[:-1]] + groups[-1:]
    return bytes([groups[0] | mark, *groups[1:]])


def mutate_handler(code, listing, chance):
    instructions, ranges = listing["instructions"], [dict(r) for r in listing["exceptionTable"]]
    if not ranges or sys.version_info < (3, 11):
        return None
    chosen = chance.choice(ranges)
    first = next(each for each in instructions if each["start"] == chosen["start"])
    if first["depth"] is None or first["op"] in ("NOP", "NOT_TAKEN") or "JUMP" in first["op"]:
        return None
    other = chance.choice(instructions)["start"]
    effects = effect_at(instructions, chosen["target"]), effect_at(instructions, other)
    changes = [
        {"depth": chosen["depth"] + 1},
        {"lasti": not chosen["lasti"]},
        {"start": first["start"] + len(first["bytes"]) // 2},
        *([{"target": other}] if None not in effects and effects[0] != effects[1] else []),
    ]
    chosen.update(chance.choice(changes))
    table = b"".join(
        varint(r["start"] // 2, 128)
        + varint((r["end"] - r["start"]) // 2)
        + varint(r["target"] // 2)
        + varint(r["depth"] * 2 + r["lasti"])
        for r in ranges
        if r["start"] < r["end"]
    )
    return code.replace(co_exceptiontable=table)


class Mutations(unittest.TestCase):
    def test_no_mutant_passes_for_its_original(self):
        chance = random.Random(21)
        made = Counter()
        for name, module, _ in library(sample=12):
            for code in walk(module):
                is_leaf = not any(isinstance(each, type(code)) for each in code.co_consts)
                if not is_leaf or not code.co_flags & 1 or (SWEEP and chance.random() < 0.8):
                    continue
                listing = listing_of(code)
                for mutate in (mutate_operand, mutate_target, *[mutate_handler] * 3):
                    mutant = mutate(code, listing, chance)
                    if mutant:
                        made[mutate.__name__] += 1
                        verdict = diff(dump(code), dump(mutant))["verdict"]
                        self.assertEqual(verdict, "different", (name, code.co_name, mutate))
        figure(f"diff calls every mutant different: {dict(made)}")
        self.assertEqual(len(made), 2 if VERSION == "3.10" else 3)


class WithoutAHeader(unittest.TestCase):
    SOURCE = "def f(x):\n    try: return [g(x).y(i) for i in x]\n    finally: print(x < 1)"

    def test_it_opens_with_the_version_and_names_it_without(self):
        pyc = pyc_of(self.SOURCE)
        neighbour = b"\xcb\r\r\n" if VERSION == "3.13" else b"\xf3\r\r\n"
        for header, cause in [
            (b"", "no .pyc header"),
            (bytes(16), "zeroed header"),
            (bytes(8), "zeroed header"),
            (b"junk" * 4, "wrong header"),
            (neighbour + bytes(12), "wrong header, that of Python 3.1"),
            (b"\x61\r\r\n" + bytes(12), "from Python 3.9.* If its header is wrong"),
        ]:
            with self.subTest(header):
                data = header + pyc[16:]
                refusal = attempt("dis", data)
                self.assertEqual(refusal.status, BAD_INPUT)
                self.assertRegex(refusal.message, cause)
                self.assertRegex(refusal.message, rf"verifies under Python .*{VERSION}")
                self.assertIn("--python", refusal.message)
                self.assertEqual(report("dis", data, python=VERSION), report("dis", pyc))
                written = run("rewrite", data, python=VERSION, passes="none").output
                self.assertEqual(written[:16], pyc[:16])
                self.assertEqual(marshal.loads(written[16:]), marshal.loads(pyc[16:]))

    def test_a_right_header_stands(self):
        other = "3.12" if VERSION == "3.13" else "3.13"
        self.assertEqual(report("dis", pyc_of(self.SOURCE), python=other)["python"], VERSION)
