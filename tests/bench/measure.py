"""What the core's benchmarks share: the input file, the clock, and the rows that they print."""

import importlib.util
import marshal
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from types import CodeType

BUILD = Path(__file__).parents[2] / "build"
INPUT = BUILD / "bench.pyc"
OUTPUT = BUILD / "bench-output.pyc"

# Every time is a median. A peer takes seconds for one round, so it gets fewer of them.
ROUNDS = 15
PEER_ROUNDS = 3


def median_seconds(work: Callable[[], object], rounds: int) -> float:
    times = []
    for _ in range(rounds):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def pyc_of(code: CodeType) -> bytes:
    return importlib.util.MAGIC_NUMBER + bytes(12) + marshal.dumps(code)


def walk(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from walk(constant)


def write_input(members: list[CodeType]) -> CodeType:
    """One file for them all, so that one process does the whole job."""
    root = compile("pass", "bench", "exec").replace(co_consts=(None, *members))
    INPUT.write_bytes(pyc_of(root))
    return root


def opsplit(
    command: str, *options: str, before: tuple[str, ...] = ()
) -> subprocess.CompletedProcess[str]:
    words = [*before, str(BUILD / "opsplit"), command, str(INPUT), *options]
    return subprocess.run(words, check=True, capture_output=True, text=True)


def native_seconds(command: str, *options: str) -> float:
    return median_seconds(lambda: opsplit(command, "-o", "/dev/null", *options), ROUNDS)


def peak_megabytes(command: str) -> float:
    return int(opsplit(command, "-o", str(OUTPUT), before=("/usr/bin/time", "-f%M")).stderr) / 1024


def row(work: str, figure: str, target: str = "") -> None:
    print(f"{work:<44}{figure:<52}{target and 'target: ' + target}".rstrip(), flush=True)


def memory_row(work: str, peak: float) -> None:
    size = INPUT.stat().st_size / 2**20
    row(work, f"{peak:8.1f} MB for {size:.1f} MB of input", f"at most {20 * size + 16:.0f} MB")
