"""Runs a program as CPython compiled it, then as opsplit rewrote it. It needs nothing installed."""

import base64
import builtins
import dis
import importlib.util
import marshal
import sys
import traceback

PYTHON = "%PYTHON%"
SOURCE = "%SOURCE%"
CALL = "%CALL%"
ORIGINAL = "%ORIGINAL%"
REWRITTEN = "%REWRITTEN%"


def run(title: str, text: str) -> None:
    pyc = base64.b64decode(text)
    if pyc[:4] != importlib.util.MAGIC_NUMBER:
        sys.exit(f"This reproducer needs Python {PYTHON}.")
    print(f"== {title} ==")
    code = marshal.loads(pyc[16:])
    if "--dis" in sys.argv:
        dis.dis(code)
    namespace = {"__name__": "__main__"}
    try:
        exec(code, namespace)
        if CALL:
            print("result:", repr(eval(CALL, namespace)))
    except (Exception, SystemExit):
        traceback.print_exc(file=sys.stdout)


vars(builtins)["graph_break"] = lambda: None
run("original", ORIGINAL)
run("rewritten", REWRITTEN)
