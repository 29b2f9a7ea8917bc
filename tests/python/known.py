"""The cases that are known to fail, such as a text that is inexact or compiles back differently.

known.json lists them by subject, each with the versions on which it fails. Pyodide and the sweep's
interpreters can be different patch releases, so it has the cases of both.
"""

import json

from bridge import TESTS, VERSION

KNOWN = json.loads((TESTS / "python/known.json").read_text())


def is_known(subject, case):
    return VERSION in KNOWN[subject].get(case, "").split()
