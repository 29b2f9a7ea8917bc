"""The core's reports against this interpreter's own `dis`."""

import contextlib
import dis
import io
import sys
import types
import unittest

import bridge
from bridge import attempt, load, pyc_of, report, run
from support import library, walk

JUMPS = set(dis.hasjrel) | set(dis.hasjabs)


def lines_by_offset(code):
    return {at: line for start, end, line in code.co_lines() for at in range(start, end, 2)}


def expected_rows(code):
    lines = lines_by_offset(code)
    for instruction in dis.get_instructions(code):
        line = lines[instruction.offset]
        position = getattr(instruction, "positions", (line, line, None, None))
        if instruction.opname != "EXTENDED_ARG":
            yield instruction, list(position)


def is_plain(value):
    if isinstance(value, tuple):
        return all(map(is_plain, value))
    return not isinstance(value, (frozenset, types.CodeType)) and ascii(value) == repr(value)


def printed(code):
    text = io.StringIO()
    with contextlib.redirect_stdout(text):
        dis.dis(code)
    return text.getvalue().encode(errors="backslashreplace")


class Listing(unittest.TestCase):
    def check_instructions(self, code, rows):
        expected = list(expected_rows(code))
        self.assertEqual(
            [(row["offset"], row["op"], row.get("arg"), row["position"]) for row in rows],
            [(i.offset, i.opname, i.arg, position) for i, position in expected],
        )
        self.assertEqual("".join(row["bytes"] for row in rows), code.co_code.hex())
        for row, (instruction, _) in zip(rows, expected, strict=True):
            if instruction.opcode in JUMPS:
                self.assertEqual(row["target"], instruction.argval)
            elif 0 < len(instruction.argrepr) < 200 and is_plain(instruction.argval):
                self.assertEqual(row["meaning"], instruction.argrepr, row)

    def check_tables(self, code, listing):
        lines = {
            at: e["position"][0]
            for e in listing["lineTable"]
            for at in range(e["start"], e["end"], 2)
        }
        self.assertEqual(lines, lines_by_offset(code))
        stored = "".join(entry["encoding"]["bytes"] for entry in listing["lineTable"])
        self.assertEqual(stored, code.co_linetable.hex())
        if sys.version_info >= (3, 11):
            entries = listing["exceptionTable"]
            self.assertEqual(
                [(e["start"], e["end"], e["target"], e["depth"], e["lasti"]) for e in entries],
                [tuple(entry) for entry in dis.Bytecode(code).exception_entries],
            )
            self.assertEqual(
                "".join(e["encoding"]["bytes"] for e in entries), code.co_exceptiontable.hex()
            )

    def check_depths(self, rows):
        at = {row["start"]: row for row in rows}
        for row, following in zip(rows, rows[1:], strict=False):
            # Before 3.13 dis counts no push for RETURN_GENERATOR; 3.11 gives PRECALL the pops.
            if row["depth"] is None or row["op"] in (
                "RETURN_GENERATOR",
                "PRECALL",
                "END_ASYNC_FOR",
            ):
                continue
            opcode = dis.opmap[row["op"]]
            if "target" in row:
                effect = dis.stack_effect(opcode, row["arg"], jump=True)
                self.assertEqual(at[row["target"]]["depth"], row["depth"] + effect, row)
            if not row["op"].startswith(
                ("RETURN_", "RAISE", "RERAISE", "JUMP_F", "JUMP_B", "JUMP_A")
            ):
                effect = dis.stack_effect(opcode, row.get("arg"), jump=False)
                effect -= row["arg"] if row["op"] == "CALL" and "PRECALL" in dis.opmap else 0
                self.assertEqual(following["depth"], row["depth"] + effect, row)

    def test_the_standard_library_matches_dis(self):
        for name, _, pyc in library(40):
            listings = report("dis", pyc, bytes=True)["functions"]
            for code, listing in zip(walk(load(pyc)), listings, strict=True):
                with self.subTest(module=name, function=code.co_name):
                    self.check_instructions(code, listing["instructions"])
                    self.check_tables(code, listing)
                    self.assertEqual(listing["faults"], [])
                    if hasattr(dis, "stack_effect"):
                        self.check_depths(listing["instructions"])

    def test_every_opcode_is_explained(self):
        glossary = report("explore", pyc_of(""))["glossary"]
        self.assertGreater(len(glossary), 95)
        self.assertEqual([op for op, words in glossary.items() if not words], [])

    def test_what_dis_prints_reads_back(self):
        def essence(listing):
            rows = [
                (r["offset"], r["op"], r.get("arg"), r["depth"]) for r in listing["instructions"]
            ]
            return rows, listing["exceptionTable"], listing["faults"]

        for name, code, pyc in library(25):
            with self.subTest(module=name):
                text = printed(code)
                self.assertIn(bridge.VERSION, report("explore", text, log=True)["log"]["pythons"])
                read = report("dis", text, log=True, python=bridge.VERSION)["functions"]
                real = [essence(listing) for listing in report("dis", pyc)["functions"]]
                self.assertEqual([one["name"] for one in read if essence(one) not in real], [])
                self.assertGreaterEqual(len(read), len(real))

    def test_names_that_several_functions_share(self):
        pyc = pyc_of("class A:\n  def f(s): pass\nclass B:\n  def f(s): pass\n  def g(s): pass")
        self.assertEqual(report("dis", pyc, function="g")["functions"][0]["function"], "B.g")
        self.assertIn("B.f, line 4", run("dis", pyc, function="B.f").report)
        self.assertIn("A.f, B.f", attempt("dis", pyc, function="f").message)
