"""Runs every model under real PyTorch, split `--like` that release, beside the unsplit model.

    OPSPLIT_LIBRARY=build/native/libopsplit.so python run_splits.py

Each function is split at each of its points in turn, and then at all of its calls at once.
"""

import contextlib
import io
import logging
import sys
import warnings
from pathlib import Path

import torch
from record_resumes import PROGRAMS, RELEASE, entry_points

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "python"))
from bridge import load, pyc_of, report, run
from support import walk


def described(value):
    """With all that a manager can change about a tensor."""
    if isinstance(value, torch.Tensor):
        return value.tolist(), value.dtype, value.requires_grad, value.is_inference()
    if isinstance(value, list | tuple):
        return [described(item) for item in value]
    return value


def outcome(pyc, entries):
    names = {"__name__": "model", "graph_break": lambda: None}
    torch.manual_seed(0)
    exec(load(pyc), names)
    results = []
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        for name in entries:
            x, y = torch.ones(2, 2, requires_grad=True), torch.full((2, 2), 1.5)
            try:
                results.append(described(names[name](x, y)))
            except Exception as error:
                results.append(repr(error))
    modes = torch.is_grad_enabled(), torch.is_autocast_enabled("cpu")
    return results, printed.getvalue(), modes


def choices_of_breaks(pyc, function):
    points = report("points", pyc, function=function, like=RELEASE)
    points = [point for point in points if point["splittable"]]
    calls = [point["offset"] for point in points if point.get("call")]
    return [[point["offset"]] for point in points] + [calls] * bool(calls)


def check_program(path):
    """Gives the number of splits that it ran."""
    pyc = pyc_of(path.read_bytes())
    names = {"__name__": "model"}
    exec(load(pyc), names)
    models = list(entry_points(names))
    count = 0
    for number, code in enumerate(walk(load(pyc))):
        entries = [code.co_name] if code.co_name in models else models
        expected = outcome(pyc, entries)
        for at in choices_of_breaks(pyc, f"@{number}"):
            output = run("split", pyc, function=f"@{number}", at=at, like=RELEASE).output
            if outcome(output, entries) != expected:
                sys.exit(f"{path.name}: {code.co_name} differs when it is split at {at}")
            count += 1
    return count


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    logging.disable(logging.CRITICAL)
    print(f"{RELEASE}: {sum(map(check_program, PROGRAMS))} splits run as the original does")
