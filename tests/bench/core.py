"""The core's speed and memory, each beside its peer. `./build.sh bench` runs this."""

import contextlib
import dis
import functools
import importlib.util
import inspect
import json
import marshal
import random
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from types import CodeType

from bytecode import Bytecode
from torch._dynamo.bytecode_transformation import transform_code_object
from torch._dynamo.resume_execution import ContinueExecutionCache

BUILD = Path(__file__).parents[2] / "build"
INPUT = BUILD / "bench.pyc"
OUTPUT = BUILD / "bench-output.pyc"
NOT_PLAIN = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR

SHAPES: dict[str, Callable[[int], str]] = {
    "instructions": lambda n: "  x = g(x, 1) + x\n" * n,
    "handlers": lambda n: "  try: g(x)\n  except KeyError: x = 1\n" * n,
    "constants": lambda n: "".join(f"  x = {i}.5\n" for i in range(n)),
    "locals": lambda n: "".join(f"  v{i} = x\n" for i in range(n)),
    "breaks": lambda n: "  x += 1\n  graph_break()\n" * (n // 50),
}


def seconds(work: Callable[[], object], rounds: int) -> float:
    """The best of the rounds."""
    times = []
    for _ in range(rounds):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def walk(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from walk(constant)


def write_input(members: list[CodeType]) -> CodeType:
    """One file for them all, so that one process does the whole job."""
    root = compile("pass", "bench", "exec").replace(co_consts=(None, *members))
    INPUT.write_bytes(importlib.util.MAGIC_NUMBER + bytes(12) + marshal.dumps(root))
    return root


def opsplit(
    command: str, *options: str, before: tuple[str, ...] = ()
) -> subprocess.CompletedProcess[str]:
    words = [*before, str(BUILD / "opsplit"), command, str(INPUT), *options]
    return subprocess.run(words, check=True, capture_output=True, text=True)


def native_seconds(command: str, *options: str) -> float:
    return seconds(lambda: opsplit(command, "-o", "/dev/null", *options), 15)


def peak_megabytes(command: str) -> float:
    return int(opsplit(command, "-o", str(OUTPUT), before=("/usr/bin/time", "-f%M")).stderr) / 1024


def row(work: str, figure: str, target: str = "") -> None:
    print(f"{work:<44}{figure:<52}{target and 'target: ' + target}".rstrip(), flush=True)


def memory_row(work: str, peak: float) -> None:
    size = INPUT.stat().st_size / 2**20
    row(work, f"{peak:8.1f} MB for {size:.1f} MB of input", f"at most {20 * size + 16:.0f} MB")


def instruction_count(code: CodeType) -> int:
    return sum(1 for _ in dis.get_instructions(code))


def peer_seconds(rewrite: Callable[[CodeType], object], objects: list[CodeType]) -> float:
    """For one instruction, over the code objects that the peer does not fail on."""
    taken = 0.0
    count = 0
    for code in objects:
        with contextlib.suppress(AssertionError):
            taken += seconds(functools.partial(rewrite, code), 1)
            count += instruction_count(code)
    return taken / count


def rewriting(modules: list[CodeType]) -> None:
    root = write_input(modules)
    objects = list(walk(root))
    count = sum(map(instruction_count, objects))
    data = marshal.dumps(root)
    native = native_seconds("rewrite")
    script = Path(__file__).with_name("wasm.mjs")
    wasm = float(subprocess.check_output(["node", str(script), str(INPUT)]))
    row("Standard library", f"{len(objects)} code objects, {count} instructions")

    def compare(work: str, taken: float, target: str = "") -> None:
        row(
            f"  {work}",
            f"{taken / count * 1e9:8.0f} ns an instruction, {taken / native:.2f} × native",
            target,
        )

    compare("opsplit rewrite, whole process", native)
    compare("in WebAssembly", wasm, "at most 2 ×")
    compare(
        "TorchDynamo",
        count * peer_seconds(lambda code: transform_code_object(code, lambda *_: None), objects),
        "150 ×",
    )
    compare(
        "bytecode", count * peer_seconds(lambda code: Bytecode.from_code(code).to_code(), objects)
    )
    compare("marshal load and dump", seconds(lambda: marshal.dumps(marshal.loads(data)), 5))
    memory_row("  peak memory", peak_megabytes("rewrite"))


def statement_ends(code: CodeType) -> list[int]:
    """Breaks after which the stack is empty, so that Dynamo needs nothing from its tracer."""
    write_input([code])
    listing = json.loads(opsplit("dis", "--function=@1", "--json").stdout)["functions"][0]
    points = json.loads(opsplit("points", "--function=@1", "--json").stdout)
    possible = {point["offset"] for point in points if point["splittable"]}
    rows = listing["instructions"]
    return [
        one["offset"]
        for one, following in zip(rows, rows[1:], strict=False)
        if one["offset"] in possible
        and one["op"] in ("POP_TOP", "STORE_FAST")
        and following["depth"] == 0
    ]


def splitting(modules: list[CodeType]) -> None:
    chance = random.Random(1)
    leaves = [code for module in modules for code in walk(module) if len(list(walk(code))) == 1]
    plain = [
        code
        for code in leaves
        if code.co_flags & (NOT_PLAIN | inspect.CO_OPTIMIZED) == inspect.CO_OPTIMIZED
    ]
    chosen = [(code, chance.choice(ends)) for code in plain if (ends := statement_ends(code))]

    def generate(code: CodeType, at: int) -> None:
        names = tuple(name for name in code.co_varnames if name not in code.co_cellvars)
        ContinueExecutionCache.generate(
            code, code.co_firstlineno, at, at + 2, (), 0, names, (), (), True, (), (), (), (), False
        )

    breaks = []
    theirs = 0.0
    for one in chosen:
        with contextlib.suppress(AssertionError, StopIteration):
            theirs += seconds(functools.partial(generate, *one), 1)
            breaks.append(one)
    write_input([code for code, _ in breaks])
    ours = native_seconds("split", *(f"--at=@{nth + 1}:{at}" for nth, (_, at) in enumerate(breaks)))
    row(f"One split, mean of {len(breaks)} functions", f"{ours / len(breaks) * 1e6:8.1f} µs")
    row(
        "  TorchDynamo's resume function",
        f"{theirs / len(breaks) * 1e6:8.1f} µs, {theirs / ours:.0f} × opsplit",
        "50 ×",
    )


def growth() -> None:
    row("A split of ten times the", "whole process, 4,000 and 40,000 statements")
    for name, body in SHAPES.items():
        figures = []
        for size in 4_000, 40_000:
            write_input(
                [compile(f"def f(x):\n  graph_break()\n{body(size)}  return x", "bench", "exec")]
            )
            figures.append(
                (native_seconds("split"), peak_megabytes("split"), OUTPUT.stat().st_size)
            )
        taken, memory, output = (large / small for small, large in zip(*figures, strict=True))
        row(
            f"  {name}",
            f"{taken:8.1f} × time, {memory:.1f} × memory, {output:.1f} × output",
            "at most 12 ×",
        )
        memory_row("    peak memory of the larger", figures[1][1])


def main() -> None:
    paths = sorted(Path(random.__file__).parent.glob("*.py"))
    modules = [compile(path.read_bytes(), path.name, "exec", dont_inherit=True) for path in paths]
    print(f"Python {sys.version.split()[0]}")
    rewriting(modules)
    splitting(modules)
    growth()


if __name__ == "__main__":
    main()
