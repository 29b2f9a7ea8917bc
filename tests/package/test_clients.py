"""A program written against release 1.1.0 prints what it printed then."""

import subprocess
import sys
import unittest
from pathlib import Path

CLIENT = Path(__file__).parent.parent / "clients" / "1.1.0" / "client.py"


class Clients(unittest.TestCase):
    def test_the_python_client(self):
        printed = subprocess.check_output([sys.executable, CLIENT], text=True)
        self.assertEqual(printed, CLIENT.with_suffix(".py.txt").read_text())
