"""What this version's `dis` prints reads the same behind any prefix, and truly when it is cut."""

import random
import unittest

from bridge import VERSION, report
from support import execute
from test_log_reader import printed, rows_of

SOURCE = """
def f(table, key, *rest):
    total = 0
    for item in rest:
        if item > 100 and key is not None:
            total += table.get((item, (1, 2)), "a (b")
    try:
        print(total, sep=key)
    except KeyError:
        total = None
    return total
"""
CODE = execute("\n" * 110 + SOURCE)["f"].__code__
TEXT = printed(CODE)
PREFIXES = {
    "a comment": lambda _: "# ",
    "two dashes": lambda _: "-- ",
    "a word": lambda _: "INFO ",
    "a CI timestamp": lambda nth: f"2026-01-02T03:04:{nth % 60:02}.{nth * 7919:07}Z ",
    "a time of day": lambda nth: f"12:00:{nth % 60:02} ",
    "seconds since 1970": lambda nth: f"{1700000000 + nth} ",
    "a task's number": lambda _: "3: ",
    "cat -n": lambda nth: f"{nth + 1:6}\t",
    "a worker": lambda _: "(Worker pid=12) ",
}


def listing_of(text):
    [listing] = report("dis", text.encode(), log=True, python=VERSION)["functions"]
    return listing


def essence(row):
    return row["op"], row.get("arg"), None if "target" in row else row.get("meaning")


class Pasted(unittest.TestCase):
    def test_any_shared_prefix(self):
        for name, prefix in PREFIXES.items():
            lines = TEXT.splitlines(keepends=True)
            with self.subTest(name):
                text = "".join(prefix(nth) + line for nth, line in enumerate(lines))
                self.assertEqual(listing_of(text), listing_of(TEXT))

    def test_blanks_trimmed_from_both_ends(self):
        self.assertEqual(listing_of(TEXT.strip()), listing_of(TEXT))

    def check_part(self, part, expected_rows, is_start):
        """It has the rows that are whole, and perhaps the one that was cut."""
        whole = listing_of(TEXT)["instructions"]
        listing = listing_of(part)
        found = listing["instructions"]
        self.assertIn(len(found) - expected_rows, (0, 1))
        same = whole[: len(found)] if is_start else whole[-len(found) :]
        self.assertEqual([*map(essence, found)], [*map(essence, same)])
        for row, true_row in zip(found, same, strict=True):
            line = row["position"] and row["position"][0]
            self.assertIn(line, (None, true_row["position"] and true_row["position"][0]))
        self.assertEqual(listing["faults"], [])

    def test_a_cut_in_the_middle_of_a_row(self):
        names = {name for _, name in rows_of(CODE)}

        def count_rows(lines):
            return sum(bool(names & set(line.split())) for line in lines)

        end = TEXT.partition("ExceptionTable")[0].rindex("RETURN_VALUE") - 200
        for cut in random.Random(1).sample(range(200, end), 150):
            with self.subTest(cut=cut, around=f"{TEXT[cut - 30 : cut]}|{TEXT[cut : cut + 30]}"):
                self.check_part(TEXT[:cut], count_rows(TEXT[:cut].split("\n")[:-1]), True)
                self.check_part(TEXT[cut:], count_rows(TEXT[cut:].split("\n")[1:]), False)

    def test_a_cut_in_the_exception_table_gives_no_fault(self):
        for cut in range(len(TEXT.partition("ExceptionTable")[0]), len(TEXT)):
            with self.subTest(end=TEXT[cut - 30 : cut]):
                self.assertEqual(listing_of(TEXT[:cut])["faults"], [])
