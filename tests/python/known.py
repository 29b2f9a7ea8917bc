"""The cases in which a text is known to be inexact, or to compile back as other instructions.

programs/texts/known.json lists them by subject, each with the versions on which it fails. Pyodide
and the sweep's interpreters can be different patch releases, so it has the cases of both.
"""

import json

from bridge import TESTS, VERSION

KNOWN = json.loads((TESTS / "programs/texts/known.json").read_text())


def is_known(subject, case):
    return VERSION in KNOWN[subject].get(case, "").split()
