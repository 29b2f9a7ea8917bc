"""Runs scripts under real PyTorch, and keeps each one's log, trace and capture.

    python record_runs.py FOLDER [SCRIPT...]

Beside them goes the truth: each frame's fate, taken from what Dynamo's own function for compiling a
frame returned or raised. Importing torch is slow, so each run is a fork of this process.
"""

import contextlib
import io
import json
import os
import runpy
import sys
import traceback
from pathlib import Path

import torch
from torch._dynamo import convert_frame, exc

PROGRAMS = Path(__file__).resolve().parent.parent / "programs"
SCRIPTS = sorted(PROGRAMS.glob("runs/*.py"))
# These only define a function `f` of two tensors.
MODELS = [
    path for path in sorted(PROGRAMS.glob("dynamo/models/*.py")) if "def f(" in path.read_text()
]
RELEASE = ".".join(torch.__version__.split(".")[:2])
TOPICS = ["bytecode", "graph_breaks", "recompiles", "graph_code", "guards"]


def fate_of_error(error, is_strict):
    if "limit" in type(error).__name__.lower() or "recompile limit exceeded" in str(error):
        return "limit"
    if isinstance(error, exc.Unsupported):
        return "stopped" if is_strict else "skipped"
    return "failed"


def note_fates(fates):
    compile_frame = convert_frame._compile

    def noting(code, *arguments, **keywords):
        entry = [code.co_name, None]
        fates.append(entry)
        try:
            result = compile_frame(code, *arguments, **keywords)
        except Exception as error:
            is_strict = arguments[5] or keywords["convert_frame_box"].error_on_graph_break
            entry[1] = fate_of_error(error, is_strict)
            raise
        entry[1] = "compiled" if result.guarded_code else "skipped"
        return result

    convert_frame._compile = noting


def run_script(script):
    os.chdir(script.parent)
    try:
        names = runpy.run_path(script.name, run_name="__main__")
        if script in MODELS:
            torch._dynamo.config.nested_graph_breaks = bool(names.get("NESTED"))
            torch.compile(names["f"], backend="eager")(torch.ones(2, 2), torch.ones(2, 2))
    except Exception:
        traceback.print_exc()


def record_log(script, base):
    torch._logging.set_logs(**dict.fromkeys(TOPICS, True))
    fates = []
    note_fates(fates)
    with open(f"{base}.log", "w") as log:
        os.dup2(log.fileno(), sys.stderr.fileno())
        run_script(script)
    Path(f"{base}.json").write_text(json.dumps(fates))


def record_trace(script, base):
    """With no TORCH_LOGS, so what it prints is what a user sees by default."""
    torch._logging._internal.LOG_TRACE_HANDLER.root_dir = f"{base}.trace"
    torch._logging._internal._init_logs()
    with open(f"{base}.default", "w") as log:
        os.dup2(log.fileno(), sys.stderr.fileno())
        run_script(script)


def record_capture(script, base):
    import opsplit

    with open(os.devnull, "w") as nowhere, opsplit.capture() as captured:
        os.dup2(nowhere.fileno(), sys.stderr.fileno())
        run_script(script)
    Path(f"{base}.capture").write_bytes(captured._pyc(captured._sources()))


def record(script, folder, recorders=(record_log, record_trace, record_capture)):
    """Gives the path that the recordings have, but for their suffixes."""
    base = Path(folder).resolve() / f"{script.stem}-{RELEASE}"
    for recorder in recorders:
        if child := os.fork():
            assert os.waitpid(child, 0)[1] == 0, f"{recorder.__name__} failed on {script.name}"
            continue
        with contextlib.ExitStack() as ending:
            ending.callback(os._exit, 1)
            sys.stdout = io.StringIO()
            recorder(script.resolve(), base)
            sys.stderr.flush()
            os._exit(0)
    return base


def warm_up():
    """A first compilation imports much, which every fork would import again."""
    torch.compile(lambda x: x + 1, backend="eager")(torch.ones(1))
    torch.compiler.reset()


if __name__ == "__main__":
    warm_up()
    for path in [*map(Path, sys.argv[2:])] or SCRIPTS + MODELS:
        record(path, sys.argv[1])
