"""Splits of the standard library: that they exist, verify, and do the same work."""

import collections
import io
import json
import sys
import types
import unittest

from bridge import SWEEP, attempt, dump, load, pyc_of, report, run
from support import figure, library, library_sources, walk

IS_FUNCTION = 0x1
# docs/figures.md counts each of these.
KNOWN_REFUSALS = (
    "it uses super()",
    "it keeps the dict",
    "the dict from locals() is on the stack",
    "it reads its locals by name, and",
)

MANNERS = [{}, {"graph_call": True}, {"nested": True}, {"passes": "all"}, {"hand_over": "driver"}]
MANNERS += [{"hand_over": "call"}]
TEXT = "the quick brown fox\njumps over\nthe lazy dog\n" * 3


def use_argparse(argparse):
    parser = argparse.ArgumentParser(prog="p", exit_on_error=False)
    parser.add_argument("-n", type=int, choices=range(3), help="a %(type)s")
    parser.add_subparsers(dest="verb").add_parser("go").add_argument("rest", nargs="*")
    yield vars(parser.parse_args(["-n", "2", "go", "a", "b"])), parser.format_help()
    yield parser.parse_args(["-n", "x"])


def use_difflib(difflib):
    old, new = TEXT.splitlines(), TEXT.replace("o", "0", 4).replace("lazy ", "").splitlines()
    yield list(difflib.ndiff(old, new)), list(difflib.unified_diff(old, new))
    yield (
        difflib.HtmlDiff(wrapcolumn=9).make_table(old, new),
        difflib.get_close_matches("fax", TEXT.split()),
    )
    yield list(difflib.unified_diff([b"a"], ["b"]))


def use_fractions(fractions):
    total = sum(fractions.Fraction(1, n) ** 2 for n in range(1, 20))
    yield (
        str(total),
        str(total.limit_denominator(99)),
        round(total, 2) < 2,
        hash(fractions.Fraction("-1.5e3")),
    )
    yield total / 0


def use_json_decoder(decoder):
    reader = decoder.JSONDecoder()
    reader.parse_string = decoder.py_scanstring
    reader.scan_once = json.scanner.py_make_scanner(reader)
    yield reader.decode('{"a": [1, 2.5, null, "\\u00e9\\ud83d\\ude00"], "b" : {}}')
    yield reader.decode('{"a": [1,]}')


def use_regex_parser(parser):
    yield repr(parser.parse(r"(?P<a>x|yz){2,3}?(?<!\d)[^a-f\W]+(?(a)b|c)\1$"))
    yield parser.parse("(a[")


def use_tokenize(tokenize):
    yield [
        tuple(token)
        for token in tokenize.generate_tokens(io.StringIO("if x:\n  y = 1.5 # z\n").readline)
    ]
    yield tokenize.detect_encoding(io.BytesIO(b"# coding: none\n").readline)


def use_configparser(configparser):
    parser = configparser.ConfigParser()
    parser.read_string("[a]\nx = 1\ny = %(x)s\n  more\n")
    yield dict(parser["a"]), parser.getint("a", "x"), parser.get("b", "x", fallback=3)
    yield parser.read_string("[a]\n[a]")


def use_contextlib(contextlib):
    log = []

    @contextlib.contextmanager
    def step(name):
        log.append(name)
        try:
            yield name
        except KeyError:
            log.append("swallowed")

    @contextlib.asynccontextmanager
    async def waiting():
        yield "async"

    async def enter_both():
        async with contextlib.AsyncExitStack() as stack:
            log.append(await stack.enter_async_context(waiting()))
            stack.enter_context(step("inner"))
            raise KeyError

    with contextlib.ExitStack() as stack, contextlib.suppress(StopIteration):
        stack.callback(log.append, stack.enter_context(step("outer")))
        enter_both().send(None)
    yield log
    with step("last"):
        raise OSError("passes through")


WORKLOADS = {
    "contextlib.py": use_contextlib,
    "argparse.py": use_argparse,
    "difflib.py": use_difflib,
    "fractions.py": use_fractions,
    "json/decoder.py": use_json_decoder,
    "re/_parser.py" if sys.version_info >= (3, 11) else "sre_parse.py": use_regex_parser,
    "tokenize.py": use_tokenize,
    "configparser.py": use_configparser,
}


def outcomes(path, pyc):
    """Every workload ends in an exception."""
    module = types.ModuleType(path[:-3].replace("/", "."))
    module.__package__ = path.rpartition("/")[0]
    __import__(module.__name__)
    exec(load(pyc), vars(module))
    results = []
    try:
        results.extend(WORKLOADS[path](module))
    except Exception as error:
        return results, repr(error)
    raise AssertionError(path)


class Library(unittest.TestCase):
    def test_modules_split_at_random_do_the_same_work(self):
        for path in WORKLOADS:
            pyc = pyc_of(library_sources()[path], path)
            expected = outcomes(path, pyc)
            self.assertTrue(expected[0], expected)
            for seed in range(200 if SWEEP else 12):
                options = MANNERS[seed % len(MANNERS)]
                with self.subTest(module=path, seed=seed):
                    output = run("split", pyc, random=seed, **options).output
                    self.assertIn(b"torch_dynamo_resume_in_", output)
                    self.assertEqual(outcomes(path, output), expected)

    def test_points_are_splittable_and_every_split_verifies(self):
        reasons = collections.Counter()
        for name, code, _ in library(12):
            for function in walk(code):
                if not function.co_flags & IS_FUNCTION:
                    continue
                pyc = dump(function)
                for options in {"hand_over": "call"}, {"hand_over": "driver"}:
                    for point in report("points", pyc, function="@0", **options):
                        reason = point.get("reason")
                        reasons[reason] += 1
                        result = attempt("split", pyc, function="@0", at=point["offset"], **options)
                        is_known = reason and reason.startswith(KNOWN_REFUSALS)
                        if (result.status == 0) != point["splittable"] or (reason and not is_known):
                            self.fail(f"{name}: {result.message}")
        share = reasons[None] / reasons.total()
        self.assertGreater(share, 0.99)
        figure(
            f"{share:.3%} of {reasons.total()} points split; "
            f"the rest: {dict(reasons.most_common()[1:])}"
        )
