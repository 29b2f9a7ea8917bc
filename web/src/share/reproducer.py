"""Runs a program as CPython compiled it, then as opsplit rewrote it. It needs nothing installed.

With --dis, it also lists the bytecode of both.
"""

import base64
import builtins
import contextlib
import dis
import importlib.util
import linecache
import marshal
import sys
import traceback
import types
from collections.abc import Iterator

PYTHON = "%PYTHON%"
SOURCE = "%SOURCE%"
CALL = "%CALL%"
ORIGINAL = "%ORIGINAL%"
REWRITTEN = "%REWRITTEN%"


def load(text: str) -> types.CodeType:
    pyc = base64.b64decode(text)
    if pyc[:4] != importlib.util.MAGIC_NUMBER:
        sys.exit(f"This reproducer needs Python {PYTHON}.")
    code: types.CodeType = marshal.loads(pyc[16:])
    return code


@contextlib.contextmanager
def reporting_exit() -> Iterator[None]:
    """A script's `sys.exit(main())` is no error, and does not keep the call from running."""
    try:
        yield
    except SystemExit as leaving:
        if leaving.code:
            print("exit:", leaving.code)


def graph_break() -> None:
    """The marker. It does nothing."""


def run_as_main(code: types.CodeType) -> None:
    """In a real __main__ module, which is where pickle looks for the program's classes."""
    reproducer, arguments = sys.modules["__main__"], sys.argv
    program = sys.modules["__main__"] = types.ModuleType("__main__")
    program.__file__ = globals().get("__file__", code.co_filename)
    sys.argv = arguments[:1]
    try:
        with reporting_exit():
            exec(code, vars(program))
        if CALL:
            with reporting_exit():
                print("result:", repr(eval(CALL, vars(program))))
    except Exception:
        traceback.print_exc(file=sys.stdout)
    finally:
        sys.modules["__main__"], sys.argv = reproducer, arguments


def show(title: str, code: types.CodeType) -> None:
    print(f"== {title} ==")
    if "--dis" in sys.argv:
        dis.dis(code)
    if SOURCE:  # for tracebacks
        lines = [f"{line}\n" for line in SOURCE.split("\n")]
        linecache.cache[code.co_filename] = (len(SOURCE), None, lines, "")
    run_as_main(code)


vars(builtins)["graph_break"] = graph_break
show("original", load(ORIGINAL))
show("rewritten", load(REWRITTEN))
