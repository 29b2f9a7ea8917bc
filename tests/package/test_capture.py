"""capture() around a real torch.compile. It needs PyTorch, so only the sweep runs it."""

import base64
import contextlib
import io
import logging
import marshal
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import opsplit
import torch
from pages import view_of_link, view_of_page
from torch._dynamo import convert_frame, guards
from torch._dynamo.utils import graph_break_dup_warning_checker


def helper(t):
    print("helper")
    return t * 2


def resumed(x):
    with torch.autocast("cpu", dtype=torch.bfloat16):
        y = x @ x
        print(y.shape, y.dtype)
    try:
        return y.float() + 1
    finally:
        del y


def calling(x):
    return helper(x.sin()) + x


def skipped(x):
    for step in range(3):
        x = x + step
        print(step)
    return x


class Model(torch.nn.Module):
    def forward(self, x):
        y = x.sin()
        opsplit.graph_break()
        return y + 1, sys._getframe().f_code.co_name


def record(function, *inputs):
    torch.compiler.reset()
    compiled = torch.compile(function, backend="eager")
    with opsplit.capture() as captured, contextlib.redirect_stdout(io.StringIO()):
        for x in inputs or [torch.ones(2, 2)]:
            compiled(x)
    return captured


def contents(captured):
    """The log, the code objects and the sources that a link holds."""
    view = view_of_link(captured.link("https://example.invalid/opsplit/"))
    log, *rest = marshal.loads(base64.b64decode(view["capture"])[16:]).co_consts
    sources = dict(one for one in rest if isinstance(one, tuple))
    return log, rest[: len(rest) - len(sources)], sources


def state_of_torch():
    loggers = logging.root.manager.loggerDict
    return (
        {
            name: (one.level, [*one.handlers], [*one.filters], one.propagate, sorted(vars(one)))
            for name, one in loggers.items()
            if name.startswith("torch._dynamo") and isinstance(one, logging.Logger)
        },
        dict(convert_frame._bytecode_hooks),
        convert_frame.format_bytecode,
        convert_frame._compile,
        convert_frame.compile_frame,
        guards.is_recompiles_enabled,
        dict(graph_break_dup_warning_checker.set),
    )


class Capture(unittest.TestCase):
    def test_it_has_the_code_that_torchs_own_hook_gets(self):
        hooked = []
        handle = convert_frame.register_bytecode_hook(lambda *pair: hooked.append(pair))
        self.addCleanup(handle.remove)
        captured = record(resumed)
        self.assertEqual(len(hooked), 2)
        self.assertEqual([(one.original, one.modified) for one in captured.frames], hooked)
        codes = contents(captured)[1]
        for kept, live in zip(codes, [code for pair in hooked for code in pair], strict=True):
            for field in ("co_code", "co_linetable", "co_exceptiontable"):
                self.assertEqual(getattr(kept, field), getattr(live, field))

    def test_it_has_the_source_the_graphs_and_the_recompiles(self):
        log, _, sources = contents(record(calling, torch.ones(2), torch.ones(3, 3)))
        self.assertEqual(sources[__file__], Path(__file__).read_text())
        self.assertRegex(log, r"\[__graph_code\].*\.sin\(\)")
        self.assertIn("Recompiling function calling", log)

    def test_each_break_has_its_place_reason_and_outcome(self):
        for function, lines_down, outcome in [(resumed, 3, "resumed"), (skipped, 3, "skipped")]:
            found = record(function).breaks[0]
            line = function.__code__.co_firstlineno + lines_down
            self.assertEqual(
                (found["file"], found["line"], found["outcome"]), (__file__, line, outcome)
            )
            self.assertTrue(found["reason"])

    def test_a_frame_that_dynamo_gave_up_on_has_no_modified_code(self):
        self.assertEqual(record(skipped).frames, [opsplit.Frame(skipped.__code__, None)])

    def test_dynamos_own_constants_show_their_text_and_survive_a_split(self):
        head = record(resumed).frames[0].modified
        with self.assertRaises(ValueError):
            marshal.dumps(head)
        self.assertEqual(opsplit.verify(head), [])
        self.assertIn("torch.Size([2, 2])", opsplit.decompile(head))
        split = opsplit.split(head, random=1)
        self.assertNotEqual(split.co_code, head.co_code)
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            result = type(resumed)(split, globals())(torch.ones(2, 2))
        self.assertEqual(printed.getvalue(), "torch.Size([2, 2]) torch.bfloat16\n")
        self.assertEqual(result.tolist(), [[3, 3], [3, 3]])

    def test_it_leaves_torch_as_it_found_it_also_after_an_error(self):
        record(resumed)  # so that torch has imported all that it will
        torch.compiler.reset()
        before = state_of_torch()
        with self.assertRaises(torch._dynamo.exc.Unsupported), opsplit.capture():
            self.assertNotEqual(state_of_torch(), before)
            torch.compile(resumed, backend="eager", fullgraph=True)(torch.ones(2, 2))
        self.assertEqual(state_of_torch(), before)
        record(resumed)
        self.assertEqual(state_of_torch(), before)

    def test_the_users_own_logs_print_what_they_did_before(self):
        heard = []
        handler = logging.Handler()
        handler.emit = lambda one: heard.append(one.name.rpartition(".")[2])
        torch._logging.set_logs(graph_breaks=True)
        self.addCleanup(torch._logging.set_logs)
        logger = logging.getLogger("torch._dynamo")
        handlers, logger.handlers = logger.handlers, [handler]
        self.addCleanup(setattr, logger, "handlers", handlers)
        self.assertEqual(len(record(resumed).frames), 2)
        self.assertEqual(set(heard), {"__graph_breaks"})

    def test_nothing_compiled_is_said(self):
        with opsplit.capture() as captured:
            pass
        with self.assertRaisesRegex(opsplit.OpsplitError, "compiled nothing"):
            captured.show()

    def test_a_real_module_also_when_compiled(self):
        for model in (Model(), torch.compile(Model(), backend="eager")):
            self.assertIn("x.sin()", opsplit.decompile(model))
            self.assertIn("resume_in_forward", opsplit.split(model)(torch.ones(1))[1])

    def test_the_command_runs_a_script_with_its_arguments_to_any_end(self):
        with tempfile.TemporaryDirectory() as folder:
            script, page = Path(folder, "train.py"), Path(folder, "page.html")
            script.write_text(
                "import sys, torch\n"
                "torch.compile(lambda x: x + 1, backend='eager')(torch.ones(1))\n"
                "print(__name__, sys.argv[1:])\n"
                "sys.exit(7)\n"
            )
            words = ["-m", "opsplit", "-o", page, "--capture", script, "-o", "--help"]
            ended = subprocess.run([sys.executable, *words], capture_output=True, text=True)
            self.assertEqual((ended.returncode, ended.stdout), (7, "__main__ ['-o', '--help']\n"))
            self.assertIn(script.read_bytes(), base64.b64decode(view_of_page(page)["capture"]))
