"""Resume functions and verdicts, against what real PyTorch was recorded doing.

tests/torch/record_resumes.py makes the recordings, and says what their rows hold.
"""

import functools
import json
import runpy
import unittest

from bridge import TESTS, VERSION, load, pyc_of, report, run
from support import figure, named, walk

FOLDER = TESTS / "programs/dynamo"
RELEASES = [release["name"] for release in report("about", b"")["releases"]]
shape = runpy.run_path(str(FOLDER / "shape.py"))["shape"]

# The resume functions that need a live value. docs/dynamo.md says why, under each of these words.
NEEDS_A_RUN = {
    "a live constant": "autocast_with_dtype evaluate precision_by_flag sdpa_kernel in_cpu_autocast",
    "whether a local is bound": "frozen_then_trained last_of_loop accumulated_in_loop "
    "maybe_unbound_local no_grad",
    "nested breaks": "nested_breaks helper",
    "a manager that is carried": "in_profile in_chosen_manager in_comprehension_inside_with",
    "an iterator that is let go": "break_on_leaving_loop in_loop_before_return "
    "in_comprehension_inside_loop",
}
KNOWN_TO_DIFFER = set(" ".join(NEEDS_A_RUN.values()).split())


def recording(release, version=VERSION):
    path = FOLDER / f"recordings/{release}-python-{version}.json"
    return json.loads(path.read_text()) if path.exists() else []


@functools.cache
def compiled(program):
    return pyc_of((FOLDER / program).read_bytes())


def function_of(row):
    codes = walk(load(compiled(row["program"])))
    places = [[code.co_name, code.co_firstlineno] for code in codes]
    return f"@{places.index(row['function'])}"


def title(row):
    """A program with one model goes by its own name."""
    name = row["function"][0]
    return row["program"].split("/")[1][:-3] if name == "f" else name


def shapes_made(row, breaks, **options):
    output = run("split", compiled(row["program"]), function=function_of(row), at=breaks, **options)
    shapes = map(shape, named(load(output.output), "torch_dynamo_resume"))
    return [{**made, "listing": "; ".join(made["listing"])} for made in shapes]


@functools.cache
def verdicts(program, function, release):
    points = report("points", compiled(program), function=function, like=release)
    return {point["offset"]: point.get("dynamo") for point in points}


def verdict_on(source, **options):
    points = report("points", pyc_of(source), function="f", **options)
    return next(point for point in points if point.get("marker")).get("dynamo")


class Recordings(unittest.TestCase):
    def test_each_release_has_one(self):
        for release in RELEASES:
            self.assertGreater(len(recording(release, "3.13")), 100)

    def test_resume_functions(self):
        for release in filter(recording, RELEASES):
            matches, different = [], set()
            for row in recording(release):
                made = shapes_made(row, [*row["after"], row["at"]], like=release)
                matches += [resume in made for resume in row["resumes"]]
                if any(resume not in made for resume in row["resumes"]):
                    different.add(title(row))
            figure(f"{sum(matches)} of {len(matches)} resume functions match {release}'s")
            with self.subTest(release):
                self.assertEqual(different - KNOWN_TO_DIFFER, set())
                self.assertGreaterEqual(sum(matches) / len(matches), 0.85)

    def test_parameters_of_links_that_hand_over_again(self):
        for release in RELEASES:
            rows = [row for row in recording(release) if title(row) not in KNOWN_TO_DIFFER]
            for last in (row for row in rows if row["after"] and row["resumes"]):
                chain = [*last["after"], last["at"]]
                made = shapes_made(last, chain, like=release)
                signatures = [(one["name"], one["parameters"]) for one in made]
                for row in rows:
                    links = [*row["after"], row["at"]]
                    same = (row["program"], row["function"]) == (last["program"], last["function"])
                    for resume in row["resumes"] if same and links == chain[: len(links)] else []:
                        self.assertIn((resume["name"], resume["parameters"]), signatures)

    def test_verdicts(self):
        for release in filter(recording, RELEASES):
            wrong = set()
            for row in recording(release):
                verdict = verdicts(row["program"], function_of(row), release)[row["at"]]
                if (verdict is None) != bool(row["resumes"]):
                    wrong.add(title(row))
            with self.subTest(release):
                self.assertEqual(wrong, set())

    def test_reentering_gives_the_same_shapes_but_for_the_order_of_parameters(self):
        def unordered(resume):
            return {**resume, "parameters": sorted(resume["parameters"])}

        rows = [row for row in recording(RELEASES[0]) if row["program"].startswith("programs/")]
        for row in rows:
            made = map(unordered, shapes_made(row, row["at"], with_="reenter"))
            with self.subTest(title(row)):
                self.assertCountEqual(made, map(unordered, row["resumes"]))


class Reasons(unittest.TestCase):
    def test_each_reason_names_its_cause(self):
        for body, words in [
            ("for i in x: graph_break()", "loop"),
            ("try: graph_break()\n  finally: x()", "try"),
            ("try: x()\n  except: graph_break()", "handler"),
            ("with x(): graph_break()", "gives up inside a with block"),
            ("with torch.no_grad(): graph_break()", "does not carry"),
            ("return graph_break()", "returned at once"),
            ("graph_break()\n  yield", "generator"),
            ("graph_break()", None),
        ]:
            remark = verdict_on(f"def f(x):\n  {body}")
            if VERSION == "3.15" or words:
                self.assertIn("does not run" if VERSION == "3.15" else words, remark)
            else:
                self.assertIsNone(remark)

    def test_reentering_does_not_make_dynamo_resume_in_any_manager(self):
        source = "def f(x):\n  with x(): graph_break()"
        self.assertIsNotNone(verdict_on(source, with_="reenter"))
