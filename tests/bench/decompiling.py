"""Showing each function of the standard library as Python, beside listing it with `dis`."""

import ctypes
import dis
import functools
import inspect
import statistics
from collections.abc import Callable
from types import CodeType

from measure import (
    BUILD,
    INPUT,
    PEER_ROUNDS,
    ROUNDS,
    median_seconds,
    opsplit,
    pyc_of,
    row,
    walk,
)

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


def lines(form: str, count: int) -> str:
    return "".join(form.format(nth) for nth in range(count))


# Each gives a function's body of that size. The compiler itself limits an elif chain.
SHAPES: dict[str, tuple[int, Callable[[int], str]]] = {
    "terms of and and or": (1000, lambda n: f"  return {lines('g({}) and x or ', n)}x"),
    "links of a comparison": (1000, lambda n: f"  return {lines('g({}) < ', n)}x"),
    "except clauses": (300, lambda n: "  try: g()\n" + lines("  except E{0}: g({0})\n", n)),
    "continues": (
        300,
        lambda n: "  for y in x:\n" + lines("    if g({}): continue\n", n) + "    g()",
    ),
    "cases": (
        300,
        lambda n: "  match x:\n" + lines("    case [{0}, y]: g({0})\n", n) + "  g(x, x)",
    ),
    "elif arms": (
        90,
        lambda n: "  if x: g()\n" + lines("  elif g({0}): g({0})\n", n) + "  g(x, x)",
    ),
    "annotations": (300, lambda n: "  class A:\n" + lines("    a{0}: int = {0}\n", n)),
}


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


def seconds_and_kilobytes(body: str) -> tuple[float, int]:
    INPUT.write_bytes(pyc_of(compile(f"def f(x):\n{body}", "bench", "exec")))
    peak = opsplit("decompile", before=("/usr/bin/time", "-f%M")).stderr
    return median_seconds(lambda: opsplit("decompile"), ROUNDS), int(peak)


def decompiling_growth() -> None:
    row("Decompiling ten times the", "whole process")
    for name, (size, body) in SHAPES.items():
        small, large = (seconds_and_kilobytes(body(count)) for count in (size, 10 * size))
        figure = f"{large[0] / small[0]:8.1f} × time, {large[1] / small[1]:.1f} × memory"
        row(f"  {name}, from {size}", figure, "at most 12 ×")
