"""The standard library as a corpus, and ways to run and compare code."""

import contextlib
import functools
import io
import random
import sys
import types
import warnings
import zipfile
from pathlib import Path

from bridge import SWEEP, dump, load, pyc_of, run

FIELDS = [
    "co_argcount",
    "co_posonlyargcount",
    "co_kwonlyargcount",
    "co_nlocals",
    "co_stacksize",
    "co_flags",
    "co_code",
    "co_names",
    "co_varnames",
    "co_cellvars",
    "co_freevars",
    "co_filename",
    "co_name",
    "co_qualname",
    "co_firstlineno",
    "co_linetable",
    "co_exceptiontable",
]


@functools.cache
def library_sources():
    home = Path(random.__file__).parent
    if home.suffix == ".zip":
        with zipfile.ZipFile(home) as archive:
            return {name: archive.read(name) for name in archive.namelist() if name[-3:] == ".py"}
    files = (path for path in home.rglob("*.py") if "site-packages" not in path.parts)
    return {str(path.relative_to(home)): path.read_bytes() for path in files}


def library(sample=None):
    """Yields each module's name, code and .pyc; outside a sweep, a seeded sample of them."""
    names = sorted(library_sources())
    for name in names if SWEEP or not sample else random.Random(sample).sample(names, sample):
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            try:
                code = compile(library_sources()[name], name, "exec", dont_inherit=True)
            except SyntaxError:
                continue
        yield name, code, dump(code)


def walk(code, seen=None):
    """Each code object once, in the order that the core numbers them."""
    seen = set() if seen is None else seen
    if id(code) not in seen:
        seen.add(id(code))
        yield code
        for constant in code.co_consts:
            if isinstance(constant, types.CodeType):
                yield from walk(constant, seen)


def named(code, prefix):
    return [inner for inner in walk(code) if inner.co_name.startswith(prefix)]


def exact(value):
    """A form in which 1 is not True, 0.0 is not -0.0, and every field of a code object counts."""
    if isinstance(value, types.CodeType):
        return [getattr(value, field, None) for field in FIELDS], exact(value.co_consts)
    if isinstance(value, tuple):
        return [exact(item) for item in value]
    if isinstance(value, frozenset):
        return sorted(map(repr, value))
    return type(value), value if isinstance(value, int) else repr(value)


def execute(code, **names):
    namespace = {"__name__": "program", "graph_break": lambda: None, **names}
    exec(code, namespace)
    return namespace


def printed_by(code):
    output = io.StringIO()
    with contextlib.redirect_stdout(output):
        execute(code)["main"]()
    return output.getvalue()


def split(source, **options):
    return load(run("split", pyc_of(source), **options).output)


def figure(text):
    print(f"Python {sys.version.split()[0]}: {text}")
