"""The Compiler tab's stages, judged by the code that the same interpreter compiles."""

import ast
import dis
import json
import random
import sys
import unittest
import warnings

from bridge import SWEEP, TESTS, VERSION, pyc_of, report
from support import library_sources

sys.path.insert(0, str(TESTS.parent / "web/src/engine"))
import compiler_stages  # noqa: E402
from compiler_stages import generated, optimisation, scopes  # noqa: E402
from compiler_stages.instructions import value_words  # noqa: E402

OPCODES = report("compiling", b"", python=VERSION)["opcodes"]
HAS_FOLDED_TREE = sys.version_info >= (3, 13)
HAS_GENERATED = sys.version_info >= (3, 14)


def stages(source, code_id=0):
    request = {"source": source, "id": code_id, "opcodes": OPCODES}
    return json.loads(compiler_stages.answer(json.dumps(request)))


def rows(source, stage, code_id=0):
    found = stages(source, code_id)[stage]
    assert "unavailable" not in found, found
    return found["rows"]


def text_at(source, span):
    line, end_line, column, end_column = span
    lines = source.encode().splitlines(keepends=True)[line - 1 : end_line]
    text = b"".join(lines)
    return text[column : len(text) - len(lines[-1]) + end_column].decode()


def sample_sources():
    """The test programs, and a few small modules of the library; in a sweep, a tenth of it."""
    for path in sorted((TESTS / "programs").glob("*.py")):
        yield path.name, path.read_text(encoding="utf-8")
    library = library_sources()
    names = sorted(name for name in library if SWEEP or 4000 < len(library[name]) < 12000)
    for name in random.Random(24).sample(names, len(names) // 10 if SWEEP else 3):
        yield name, library[name].decode(errors="replace")


def sample_modules():
    for name, source in sample_sources():
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            try:
                module = compile(source, "<source>", "exec", dont_inherit=True)
            except SyntaxError:
                continue
            yield name, source, compiler_stages.numbered(module)


class Tokens(unittest.TestCase):
    def test_a_span_holds_its_token_counted_in_bytes(self):
        source = 'é = "ü😀" + é  # ñ\nif é:\n    pass\n'
        tokens = rows(source, "tokens")
        kinds = [token["kind"] for token in tokens[:8]]
        self.assertEqual(" ".join(kinds), "NAME EQUAL STRING PLUS NAME COMMENT NEWLINE NAME")
        for token in tokens[:-2]:
            self.assertEqual(repr(text_at(source, token["span"])), token["text"])
        ignored = [token["kind"] for token in tokens if not token["isForParser"]]
        self.assertEqual(ignored, ["COMMENT"])

    def test_a_format_string_is_taken_apart_from_3_12(self):
        kinds = [token["kind"] for token in rows('f"{x}"\n', "tokens")]
        self.assertEqual(kinds[0], "FSTRING_START" if sys.version_info >= (3, 12) else "STRING")


class Trees(unittest.TestCase):
    def test_each_node_has_a_row_with_its_field_and_its_text(self):
        source = "d = {**a, 'k': f(-x)}\n"
        found = [
            (row["depth"], row["field"], row["kind"], row["details"], row["span"])
            for row in rows(source, "tree")
        ]
        self.assertEqual(
            [(*row[:4], row[4] and text_at(source, row[4])) for row in found[2:]],
            [
                (2, "targets", "Name", "id='d' ctx=Store", "d"),
                (2, "value", "Dict", "", "{**a, 'k': f(-x)}"),
                (3, "keys", "None", "", None),
                (3, "keys", "Constant", "'k'", "'k'"),
                (3, "values", "Name", "id='a' ctx=Load", "a"),
                (3, "values", "Call", "", "f(-x)"),
                (4, "func", "Name", "id='f' ctx=Load", "f"),
                (4, "args", "UnaryOp", "op=USub", "-x"),
                (5, "operand", "Name", "id='x' ctx=Load", "x"),
            ],
        )

    def test_the_folded_tree_is_this_versions_own(self):
        found = stages("x = 2 * 3\ny = '%s' % (x,)\n")
        twins = {row["kind"]: row["twin"] for row in found["folded"]["rows"] if "twin" in row}
        if not HAS_FOLDED_TREE:
            self.assertIn(f"Python {VERSION} folds its tree, but", found["folded"]["unavailable"])
        elif HAS_GENERATED:
            self.assertEqual(twins, {"JoinedStr": "BinOp op=Mod"})
        else:
            self.assertEqual(twins, {"Constant": "BinOp op=Mult", "JoinedStr": "BinOp op=Mod"})

    def test_of_a_long_source_only_the_chosen_statement_is_shown(self):
        source = "x = 1\n" * 2000 + "@decorated\ndef f(a):\n    return a\n" + "def g(): pass\n"
        found = stages(source, 1)
        self.assertEqual(found["lines"], [2001, 2003])
        self.assertEqual(found["tokens"]["rows"][0]["kind"], "AT")
        self.assertEqual(
            [row["kind"] for row in found["tree"]["rows"]][:2], ["Module", "FunctionDef"]
        )
        named = [row["scope"] for row in found["scopes"]["rows"] if "scope" in row]
        self.assertEqual(named, ["<module>", "f"])

    def test_a_stage_that_fails_leaves_the_others(self):
        found = stages("x = 0x" + "f" * 5000 + "\n")
        self.assertEqual(found["tokens"]["rows"][2]["kind"], "NUMBER")
        if hasattr(sys, "get_int_max_str_digits"):
            self.assertIn("could not give this stage", found["tree"]["unavailable"])


SCOPED = """\
import math
total = 0
def outer(step, unused):
    count = 0
    def middle():
        def inner():
            nonlocal count
            global total
            count += step
            total = len(math.pi)
        return inner
    return middle
class Shape:
    sides = 4
    def area(self):
        return sides, super().area()
first, second = lambda a: a, lambda b: b + first
"""


class Scopes(unittest.TestCase):
    def symbols(self, source):
        found = {}
        for row in rows(source, "scopes"):
            if "scope" in row:
                scope = row["scope"]
            else:
                found[scope, row["name"]] = row
        return found

    def test_each_name_says_why_and_which_instruction_loads_it(self):
        symbols = self.symbols(SCOPED)
        for scope, name, kind, why, op in [
            ("<module>", "math", "local", "imported on line 1", "STORE_NAME"),
            ("outer", "step", "cell", "a parameter, and `middle` uses it", None),
            ("outer", "count", "cell", "assigned on line 4, and `middle` uses it", None),
            ("outer", "middle", "local", "assigned on line 5", "LOAD_FAST"),
            ("middle", "count", "free", "belongs to `outer`, and is passed on: `inner`", None),
            ("inner", "count", "free", "`nonlocal` says that it belongs to `outer`", "LOAD_DEREF"),
            ("inner", "step", "free", "only read here", "LOAD_DEREF"),
            ("inner", "total", "global", "declared `global`", "STORE_GLOBAL"),
            ("inner", "len", "global", "No function here or around binds it", "LOAD_GLOBAL"),
            ("Shape", "sides", "local", "in the class's namespace", "STORE_NAME"),
            ("area", "sides", "global", "cannot see its class's names", "LOAD_GLOBAL"),
            ("area", "__class__", "free", "holds the class for `super()`", None),
            ("<lambda>", "a", "local", "a parameter", "LOAD_FAST"),
            ("<lambda>", "first", "global", "No function", "LOAD_GLOBAL"),
        ]:
            with self.subTest(scope=scope, name=name):
                symbol = symbols[scope, name]
                self.assertEqual(symbol["kind"], kind)
                self.assertIn(why, symbol["why"])
                if op:
                    self.assertEqual(symbol["instructions"][0]["op"].removesuffix("_BORROW"), op)
        self.assertEqual(symbols["outer", "unused"]["instructions"], [])
        self.assertNotIn(("inner", "pi"), symbols)
        spans = symbols["inner", "step"]["spans"] + symbols["outer", "step"]["spans"]
        self.assertEqual([text_at(SCOPED, span) for span in spans], ["step", "step"])

    def test_the_instructions_are_those_of_the_cores_listing(self):
        listings = report("dis", pyc_of(SCOPED))["functions"]
        for symbol in self.symbols(SCOPED).values():
            listed = {one["offset"]: one for one in listings[symbol["id"]]["instructions"]}
            for use in symbol["instructions"]:
                for offset in use["offsets"]:
                    self.assertEqual(listed[offset]["op"], use["op"])
                    self.assertIn(symbol["name"], listed[offset]["meaning"])

    def test_a_comprehension_is_a_scope_until_it_is_inlined(self):
        symbols = self.symbols("def f(xs):\n    return [x for x in xs]\n")
        if sys.version_info >= (3, 12):
            self.assertIn("A comprehension binds it only while it runs", symbols["f", "x"]["why"])
        else:
            self.assertEqual(symbols["<listcomp>", "x"]["kind"], "local")

    def test_a_dropped_definition_takes_no_others_code(self):
        found = rows("if 0:\n    def f(a): pass\ndef f(b): return b\n", "scopes")
        ids = [row["id"] for row in found if row.get("scope") == "f"]
        self.assertEqual(ids, [None, 1] if sys.version_info >= (3, 12) else [1, 2])

    def test_every_code_object_has_a_scope_that_agrees_with_it(self):
        for name, source, codes in sample_modules():
            found = list(scopes.scope_rows(source, ast.parse(source), None, codes, OPCODES))
            owners = {row["id"] for row in found if "scope" in row}
            # The compiler makes `__annotate__` for a module or class even where it has no scope.
            lacking = {code.co_name for number, code in enumerate(codes) if number not in owners}
            self.assertLessEqual(lacking, {"__annotate__"}, name)
            for row in found:
                if row["id"] is None or "name" not in row or row["name"] in scopes.OWN_CELLS:
                    continue
                code = codes[row["id"]]
                if row["kind"] == "free":
                    self.assertIn(row["name"], code.co_freevars, (name, code))
                if row["kind"] == "cell":
                    self.assertIn(row["name"], code.co_cellvars, (name, code))


def changes(source):
    """Of the first function: the generated instruction, what happened, and the final opcode."""
    return [
        (
            f"{row['before']['op']} {row['before']['operand']}".strip() if "before" in row else "",
            f"{row['change']} {row['note']}".strip(),
            row.get("finalOp", ""),
        )
        for row in rows(source, "optimisation", 1)
    ]


# What the optimiser and the assembler make out of nothing, or out of one pseudo-instruction.
ADDED = {
    *("MAKE_CELL", "COPY_FREE_VARS", "RETURN_GENERATOR", "POP_TOP", "NOT_TAKEN", "NOP"),
    *("JUMP_BACKWARD", "JUMP_BACKWARD_NO_INTERRUPT", "JUMP_FORWARD", "COPY", "TO_BOOL"),
}
ADDED_FOR_ANNOTATIONS = {"LOAD_CONST", "MAKE_FUNCTION", "STORE_NAME"}


class Optimisation(unittest.TestCase):
    if not HAS_GENERATED:

        def test_an_older_version_says_that_it_cannot(self):
            found = stages("x = 1\n")["optimisation"]
            self.assertIn(f"Python {VERSION} does not hand out", found["unavailable"])

    else:

        def assert_has(self, source, *expected):
            found = changes(source)
            for row in expected:
                self.assertIn(row, found)

        def test_folded(self):
            self.assert_has(
                "def f(x):\n    return x * (1000 * 60) in [1.5, 'a']\n",
                ("LOAD_CONST 1000", "folded", ""),
                ("LOAD_CONST 60", "folded", ""),
                ("BINARY_OP *", "folded", "LOAD_CONST"),
                ("BINARY_OP *", "same", "BINARY_OP"),
                ("LOAD_CONST 'a'", "folded", ""),
                ("BUILD_LIST 2", "folded", "LOAD_CONST"),
            )

        def test_what_would_raise_is_not_called_folded(self):
            self.assert_has("def f():\n    return 1.5 / 0\n", ("BINARY_OP /", "same", "BINARY_OP"))

        def test_fused(self):
            self.assert_has(
                "def f(a, b):\n    a, b = b, a\n    if a is None:\n        return g(b)\n",
                ("STORE_FAST a", "fused", "STORE_FAST_STORE_FAST"),
                ("STORE_FAST b", "fused", "STORE_FAST_STORE_FAST"),
                ("UNPACK_SEQUENCE 2", "removed not needed", ""),
                ("LOAD_CONST None", "fused into POP_JUMP_IF_NOT_NONE", ""),
                ("PUSH_NULL", "fused into LOAD_GLOBAL", ""),
            )

        def test_copied(self):
            found = changes("def f(a):\n    if a:\n        x = 1\n    else:\n        x = 2\n")
            returns = [change for _, change, op in found if op == "RETURN_VALUE"]
            self.assertEqual(returns, [f"copied of {len(found) - 4}", "same"])

        def test_removed(self):
            self.assert_has(
                "def f(a):\n    if 0:\n        a('never', k=1)\n    try:\n        a()\n"
                "    finally:\n        a = 2\n",
                ("LOAD_CONST 'never'", "removed never runs", ""),
                ("LOAD_CONST #3", "removed never runs", ""),
                ("POP_BLOCK", "removed now in the exception table", ""),
            )

        def test_a_modules_annotations_do_no_harm(self):
            source = "x: int = 1\ndef f(): pass\n"
            codes = compiler_stages.numbered(compile(source, "<source>", "exec"))
            annotate = [code.co_name for code in codes].index("__annotate__")
            for _ in range(30):
                found = rows(source, "optimisation", annotate)
            self.assertIn("int", [row["before"]["operand"] for row in found if "before" in row])

        def test_every_final_instruction_is_accounted_for(self):
            for name, source, codes in sample_modules():
                for number, code in list(enumerate(codes))[: 30 if SWEEP else 12]:
                    found = list(optimisation.optimisation_rows(source, code, not number, OPCODES))
                    final = {one.offset: one.opname for one in dis.get_instructions(code)}
                    shown = {row["final"]: row["finalOp"] for row in found if "final" in row}
                    real = {at: op for at, op in final.items() if op != "EXTENDED_ARG"}
                    self.assertEqual(shown, real, (name, code))
                    added = {row["finalOp"] for row in found if row["change"] == "added"}
                    allowed = ADDED if number else ADDED | ADDED_FOR_ANNOTATIONS
                    self.assertLessEqual(added, allowed, (name, code))

    if sys.version_info >= (3, 15):

        def test_constants_are_those_of_the_code_generators_table(self):
            """It gives the table for a module alone."""
            import _testinternalcapi

            for name, source, codes in sample_modules():
                module, facts = _testinternalcapi.compiler_codegen(ast.parse(source), "<source>", 0)
                generated.take_annotations(module)
                for step in optimisation.lineup_of(source, codes[0], True, OPCODES).generated:
                    if step.facts["operand"] == "constant" and step.operand != f"#{step.arg}":
                        self.assertEqual(step.operand, value_words(facts["consts"][step.arg]), name)
