"""The script that the page hands out as a reproducer."""

import base64
import builtins
import contextlib
import io
import re
import unittest
from unittest import mock

from bridge import TESTS, VERSION, pyc_of, run

SCRIPT = """
import sys
def f():
    graph_break()
    return __file__
def main():
    return STATUS
if __name__ == "__main__":
    sys.exit(main())
"""


def printed_by_reproducer(source, call):
    pyc = pyc_of(source)
    values = {
        "PYTHON": VERSION,
        "SOURCE": source,
        "CALL": call,
        "ORIGINAL": base64.b64encode(pyc).decode(),
        "REWRITTEN": base64.b64encode(run("split", pyc).output).decode(),
    }
    template = (TESTS.parent / "web/src/share/reproducer.py").read_text()
    script = re.sub(r'"%(\w+)%"', lambda found: repr(values[found[1]]), template)
    output = io.StringIO()
    marker = mock.patch.object(builtins, "graph_break", None, create=True)
    with contextlib.redirect_stdout(output), marker:
        exec(script, {"__file__": "repro.py"})
    return output.getvalue().splitlines()


class Reproducer(unittest.TestCase):
    def test_a_script_that_exits_still_gets_its_call(self):
        for status, said in ("0", []), ("2", ["exit: 2"]):
            each = [*said, "result: 'repro.py'"]
            self.assertEqual(
                printed_by_reproducer(SCRIPT.replace("STATUS", status), "f()"),
                ["== original ==", *each, "== rewritten ==", *each],
            )
