"""`python -m opsplit`, and what the installed package holds."""

import base64
import dis
import importlib.metadata
import importlib.util
import io
import marshal
import os
import py_compile
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

import opsplit
from pages import view_of_page

SOURCE = "def f(é):\n\treturn 'ü' + -é\n"


class CommandLine(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def command(self, *words):
        """With no PATH, so neither Node nor a compiler is at hand."""
        return subprocess.run(
            [sys.executable, "-m", "opsplit", *words],
            cwd=self.folder,
            env={
                "PYTHONPATH": str(Path(opsplit.__file__).parent.parent),
                "PATH": "",
                "HOME": str(self.folder),
            },
            capture_output=True,
            encoding="utf-8",
        )

    def view_of(self, name, data=None):
        if data is not None:
            (self.folder / name).write_bytes(data)
        ended = self.command("-o", "page.html", name)
        self.assertEqual((ended.returncode, ended.stderr), (0, ""))
        return view_of_page(self.folder / "page.html")

    def test_source_however_it_was_saved(self):
        for name, data in [
            ("bom.py", f"\ufeff#\n{SOURCE}".replace("\n", "\r\n").encode()),
            ("my cookie.PY", f"# coding: latin-1\n{SOURCE}".encode("latin-1")),
            ("no-extension", f"#!/usr/bin/env python\n{SOURCE}".encode()),
        ]:
            view = self.view_of(name, data)
            self.assertEqual((view["file"], view["source"].partition("\n")[2]), (name, SOURCE))

    def test_a_pyc(self):
        (self.folder / "a.py").write_text(SOURCE, encoding="utf-8")
        pyc = Path(py_compile.compile(self.folder / "a.py", self.folder / "a.pyc"))
        self.assertEqual(base64.b64decode(self.view_of("a.pyc")["pyc"]), pyc.read_bytes())

    def test_a_log(self):
        listing = io.StringIO()
        dis.dis(SOURCE, file=listing)
        text = listing.getvalue()
        self.assertEqual(self.view_of("dis.txt", text.encode())["log"], text)

    def test_several_logs_and_their_folder(self):
        (self.folder / "run").mkdir()
        for name in "ab":
            with (self.folder / "run" / name).open("w") as file:
                dis.dis(f"name_{name}", file=file)
        self.assertRegex(self.view_of("run")["log"], r"(?s)name_a.*\frun/b\n.*name_b")
        self.command("-o", "both.html", "run/a", "run/b")
        self.assertEqual(view_of_page(self.folder / "both.html")["log"], self.view_of("run")["log"])

    def test_marshalled_code_needs_its_version(self):
        python = "{}.{}".format(*sys.version_info)
        (self.folder / "code.bin").write_bytes(marshal.dumps(compile(SOURCE, "a", "exec")))
        self.assertIn("no .pyc header", self.command("code.bin").stderr)
        self.command("-o", "page.html", "--python", python, "code.bin")
        self.assertEqual(view_of_page(self.folder / "page.html")["pycPython"], python)

    def test_with_no_browser_it_says_where_the_page_is(self):
        (self.folder / "a.py").write_text("x = 1\n")
        page = Path(self.command("a.py").stderr.strip().partition("file://")[2])
        self.assertEqual(view_of_page(page)["source"], "x = 1\n")

    def test_pages_go_where_a_snap_can_read_them_and_stay_for_a_week(self):
        pages = self.folder / "opsplit-pages"
        pages.mkdir()
        for name, days in [("opsplit-old12345.html", 8), ("opsplit-new12345.html", 6), ("mine", 9)]:
            (pages / name).touch()
            os.utime(pages / name, (time.time() - days * 24 * 3600,) * 2)
        (self.folder / "a.py").write_text("x = 1\n")
        page = Path(self.command("a.py").stderr.strip().partition("file://")[2])
        kept = {page, pages / "opsplit-new12345.html", pages / "mine"}
        self.assertEqual(set(pages.iterdir()), kept)

    def test_bad_input_names_its_cause_and_writes_nothing(self):
        (self.folder / "broken.py").write_text("x = 1\ndef f(:\n")
        (self.folder / "short.pyc").write_bytes(importlib.util.MAGIC_NUMBER)
        (self.folder / "picture.png").write_bytes(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")
        for words, cause in [
            (["missing.py"], "missing.py"),
            (["broken.py"], "line 2"),
            (["short.pyc"], "cut short"),
            (["picture.png"], "picture.png"),
            (["--capture", "missing.py"], "missing.py"),
            ([], "give either"),
        ]:
            with self.subTest(words):
                ended = self.command("-o", "page.html", *words)
                self.assertEqual(ended.returncode, 2)
                self.assertIn(cause, ended.stderr)
                self.assertNotIn("Traceback", ended.stderr)
                self.assertFalse((self.folder / "page.html").exists())

    def test_capture_says_that_it_needs_torch(self):
        (self.folder / "torch.py").write_text("raise ModuleNotFoundError('no torch here')\n")
        (self.folder / "a.py").write_text("")
        self.assertIn("needs PyTorch", self.command("--capture", "a.py").stderr)

    def test_the_distribution_is_typed_and_needs_nothing(self):
        version = importlib.metadata.version("opsplit")
        self.assertEqual(self.command("--version").stdout, f"opsplit {version}\n")
        self.assertIsNone(importlib.metadata.requires("opsplit"))
        self.assertTrue(Path(opsplit.__file__).with_name("py.typed").exists())
