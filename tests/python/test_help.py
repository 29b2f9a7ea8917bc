"""What the help says of an opcode, held against what this interpreter does."""

import dis
import opcode
import sys
import unittest

from bridge import VERSION, pyc_of, report

MINOR = sys.version_info.minor
HELP = report("explore", pyc_of(""))["glossary"]


def instructions(source):
    """Those of the first function."""
    [code, *_] = [one for one in compile(source, "", "exec").co_consts if hasattr(one, "co_code")]
    return list(dis.get_instructions(code))


def names(source):
    return [one.opname for one in instructions(source)]


def after(name, source):
    found = names(source)
    return found[found.index(name) + 1 :]


class Help(unittest.TestCase):
    def test_every_opcode_that_it_mentions_is_of_this_version(self):
        for name, words in HELP.items():
            mentioned = {word.strip(".,;:`") for word in words.split()}
            opcodes = {word for word in mentioned if word.isupper() and "_" in word}
            self.assertLessEqual(opcodes, set(dis.opmap), name)

    def test_a_closure_is_built_with_load_fast_where_the_help_says_so(self):
        uses_load_closure = "LOAD_CLOSURE" in names("def f(x):\n return lambda: x")
        self.assertEqual("cell" in HELP["LOAD_FAST"], not uses_load_closure)

    def test_not_after_a_comparison(self):
        found = names("def f(a, b):\n return not a < b")
        self.assertEqual(found[found.index("UNARY_NOT") - 1], "COMPARE_OP")
        self.assertEqual("comparison" in HELP["UNARY_NOT"], "TO_BOOL" in dis.opmap)

    @unittest.skipUnless("KW_NAMES" in dis.opmap, "no KW_NAMES")
    def test_what_follows_kw_names(self):
        following = after("KW_NAMES", "def f():\n f(a=1)")[0]
        self.assertIn(f"for the {following} ", HELP["KW_NAMES"])

    @unittest.skipIf(MINOR < 12, "LOAD_ATTR loads no methods")
    def test_the_side_of_load_attrs_null(self):
        found = names("def f(g):\n g()")
        is_below = found.index("PUSH_NULL") == 1
        self.assertIn(
            "a NULL and a callable" if is_below else "a callable and a NULL", HELP["LOAD_ATTR"]
        )

    @unittest.skipIf(MINOR < 12, "no LOAD_SUPER_ATTR")
    def test_load_super_attr_calls_super(self):
        space = {}
        exec("class C:\n def f(self):\n  return super().real", space)
        space["super"] = lambda: 7
        self.assertIn("LOAD_SUPER_ATTR", [one.opname for one in dis.get_instructions(space["C"].f)])
        self.assertEqual(space["C"]().f(), 7)
        self.assertIn("calls that", HELP["LOAD_SUPER_ATTR"])

    @unittest.skipIf(MINOR < 12, "no END_SEND")
    def test_the_index_slot_of_yield_from(self):
        has_index = dis.stack_effect(dis.opmap["END_SEND"]) == -2
        for name in "GET_ITER", "SEND", "END_SEND":
            self.assertEqual("raw index" in HELP[name], has_index, name)
        is_shared = "GET_ITER" in names("def f(x):\n yield from x")
        self.assertEqual("yield from" in HELP["GET_ITER"], is_shared)

    @unittest.skipIf(MINOR < 13, "END_FOR ends the loop alone")
    def test_what_ends_a_loop(self):
        self.assertIn(after("END_FOR", "def f(x):\n for _ in x: f()")[0], HELP["FOR_ITER"])

    def test_each_specialised_form_has_its_number_its_base_and_a_sentence(self):
        rows = report("specialised", b"", python=VERSION)["opcodes"]
        found = {row["name"]: (row["opcode"], row["base"]) for row in rows if row["help"]}
        families = getattr(opcode, "_specializations", {})
        for base, forms in families.items():
            for form in forms:
                self.assertEqual(found[form], (dis._all_opmap[form], base))
        self.assertEqual(bool(found), MINOR > 10)
