"""Makes the view that the page shows of a live function, source text, a .pyc or a log."""

import base64
import platform
import sys
from typing import Any

from ._commands import OUTERMOST, split_request
from ._library import each, run, version
from ._page import View, display
from ._pyc import pyc_of
from ._subjects import Subject, code_of, source_of, tidy

PYTHON = f"{sys.version_info.major}.{sys.version_info.minor}"

# The options that a view holds just as they are given, and its names for them.
PLAIN_FIELDS = {
    "hand_over": "handOver",
    "like": "like",
    "with": "with",
    "nested": "nested",
    "graph_call": "graphCall",
    "guard": "guard",
    "around": "around",
}


def as_text(data: bytes) -> str:
    return base64.b64encode(data).decode()


def made_here() -> View:
    return {"opsplit": version(), "pythons": [platform.python_version()]}


def split_fields(pyc: bytes, options: dict[str, Any]) -> View:
    """The core tries the options first, so that a wrong one raises here and not in the page."""
    if options.get("function"):
        run("verify", pyc, {"function": options["function"]}, allow="fault")
    report = run("explore", pyc, options).report
    # A view has no field for --random, so it holds the breaks that the core chose.
    by_offset = run("explore", pyc, {**options, "line": None}).report["breaks"]
    return {
        **{field: options[name] for name, field in PLAIN_FIELDS.items() if options.get(name)},
        "function": report["function"],
        "lines": [int(line) for line in each(options.get("line"))],
        "skipMarkers": [int(line) for line in each(options.get("skip_marker"))],
        "passes": [name for text in each(options.get("passes")) for name in text.split(",")],
        "at": [
            {"python": report["python"], "function": one["function"], "offset": one["offset"]}
            for one in by_offset
            if not one["marker"]
        ],
    }


def view_of_source(source: str, options: dict[str, Any]) -> View:
    if callable(options.get("around")):
        raise TypeError("with source text, `around` is the name of a function in that text")
    pyc = pyc_of(code_of(source))
    return {
        "source": tidy(source),
        "python": [PYTHON],
        "compiled": {PYTHON: as_text(pyc)},
        "made": made_here(),
        **split_fields(pyc, {name.rstrip("_"): value for name, value in options.items()}),
    }


def view_of_live_code(subject: Subject, options: dict[str, Any]) -> View:
    """The input is the code that really runs. Its source only stands beside it."""
    code, flags = split_request(code_of(subject), {"function": OUTERMOST, **options})
    pyc = pyc_of(code)
    return {
        "pyc": as_text(pyc),
        "file": f"{code.co_name}.pyc",
        "source": source_of(code),
        **split_fields(pyc, flags),
    }


def view_of_pyc(pyc: bytes, python: str | None) -> View:
    run("explore", pyc, {"python": python})
    return {"pyc": as_text(pyc), "pycPython": python or ""}


def view_of_log(log: bytes, python: str | None) -> View:
    run("explore", log, {"log": True, "python": python})
    return {"log": tidy(log.decode(errors="replace")), "logPython": python or ""}


def show(f: Subject, /, **options: object) -> None:
    """Shows the page for a function, a method, an nn.Module, a code object or source text.

    It appears inline in a notebook, and otherwise opens in the browser. The options are those of
    `split`, and choose the breaks that it opens with.
    """
    display(view_of_source(f, options) if isinstance(f, str) else view_of_live_code(f, options))
