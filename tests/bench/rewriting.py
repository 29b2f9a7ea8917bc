"""Rewriting the standard library, beside TorchDynamo and the `bytecode` package."""

import contextlib
import dis
import marshal
import subprocess
from collections.abc import Callable
from pathlib import Path
from types import CodeType

from bytecode import Bytecode
from measure import (
    INPUT,
    PEER_ROUNDS,
    ROUNDS,
    median_seconds,
    memory_row,
    native_seconds,
    peak_megabytes,
    row,
    walk,
    write_input,
)
from torch._dynamo.bytecode_transformation import transform_code_object


def instruction_count(objects: list[CodeType]) -> int:
    return sum(1 for code in objects for _ in dis.get_instructions(code))


def with_dynamo(code: CodeType) -> object:
    return transform_code_object(code, lambda *_: None)


def with_bytecode(code: CodeType) -> object:
    return Bytecode.from_code(code).to_code()


def peer_seconds(rewrite: Callable[[CodeType], object], objects: list[CodeType]) -> float:
    """For all the objects, at the peer's pace over those that it does not fail on."""
    accepted = []
    for code in objects:
        with contextlib.suppress(AssertionError):
            rewrite(code)
            accepted.append(code)

    def one_pass() -> None:
        for code in accepted:
            rewrite(code)

    share = instruction_count(accepted) / instruction_count(objects)
    return median_seconds(one_pass, PEER_ROUNDS) / share


def rewriting(modules: list[CodeType]) -> None:
    root = write_input(modules)
    objects = list(walk(root))
    count = instruction_count(objects)
    data = marshal.dumps(root)
    native = native_seconds("rewrite")
    script = Path(__file__).with_name("wasm.mjs")
    wasm = float(subprocess.check_output(["node", str(script), str(INPUT), str(ROUNDS)]))
    row("Standard library", f"{len(objects)} code objects, {count} instructions")

    def compare(work: str, taken: float, target: str = "") -> None:
        row(
            f"  {work}",
            f"{taken / count * 1e9:8.0f} ns an instruction, {taken / native:.2f} × native",
            target,
        )

    compare("opsplit rewrite, whole process", native)
    compare("with --passes none", native_seconds("rewrite", "--passes=none"))
    compare("in WebAssembly", wasm, "at most 2 ×")
    compare("TorchDynamo", peer_seconds(with_dynamo, objects), "100 ×")
    compare("bytecode", peer_seconds(with_bytecode, objects))
    compare(
        "marshal load and dump", median_seconds(lambda: marshal.dumps(marshal.loads(data)), ROUNDS)
    )
    memory_row("  peak memory", peak_megabytes("rewrite"))
