"""Showing each function of the standard library as Python, beside listing it with `dis`."""

import ctypes
import dis
import functools
import inspect
import statistics
from collections.abc import Callable
from types import CodeType

from measure import BUILD, PEER_ROUNDS, median_seconds, pyc_of, row, walk

# A process would take longer to start than the work takes, so this calls the library.
library = ctypes.CDLL(str(BUILD / "native/libopsplit.so"))
library.opsplit_run.restype = ctypes.c_void_p
library.opsplit_run.argtypes = [
    ctypes.c_char_p,
    ctypes.c_char_p,
    ctypes.c_size_t,
    ctypes.c_void_p,
    ctypes.c_size_t,
]
library.opsplit_result_status.argtypes = library.opsplit_result_free.argtypes = [ctypes.c_void_p]
ONLY_THE_ROOT = (ctypes.c_char_p * 2)(b"function", b"@0")


def decompile(pyc: bytes) -> None:
    result = library.opsplit_run(b"decompile", pyc, len(pyc), ONLY_THE_ROOT, 1)
    status = library.opsplit_result_status(result)
    library.opsplit_result_free(result)
    if status:
        raise RuntimeError(f"decompile failed with status {status}")


def median_microseconds(works: list[Callable[[], object]]) -> float:
    return statistics.median(median_seconds(work, PEER_ROUNDS) for work in works) * 1e6


def decompiling(modules: list[CodeType]) -> None:
    functions = [
        code for module in modules for code in walk(module) if code.co_flags & inspect.CO_OPTIMIZED
    ]
    ours = median_microseconds([functools.partial(decompile, pyc_of(code)) for code in functions])
    listing = median_microseconds([dis.Bytecode(code).dis for code in functions])
    row(f"Decompiling, median of {len(functions)} functions", f"{ours:8.1f} µs", "at most 50 µs")
    row("  dis, which only lists", f"{listing:8.1f} µs, {listing / ours:.0f} × opsplit")
