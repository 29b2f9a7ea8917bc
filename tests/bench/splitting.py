"""One split of each plain function of the standard library, beside TorchDynamo's."""

import contextlib
import inspect
import json
import random
from types import CodeType

from measure import PEER_ROUNDS, median_seconds, native_seconds, opsplit, row, walk, write_input
from torch._dynamo.resume_execution import ContinueExecutionCache

NOT_PLAIN = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR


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
    for one in chosen:
        with contextlib.suppress(AssertionError, StopIteration):
            generate(*one)
            breaks.append(one)

    def generate_all() -> None:
        for one in breaks:
            generate(*one)

    theirs = median_seconds(generate_all, PEER_ROUNDS)
    write_input([code for code, _ in breaks])
    ours = native_seconds("split", *(f"--at=@{nth + 1}:{at}" for nth, (_, at) in enumerate(breaks)))
    row(f"One split, mean of {len(breaks)} functions", f"{ours / len(breaks) * 1e6:8.1f} µs")
    row(
        "  TorchDynamo's resume function",
        f"{theirs / len(breaks) * 1e6:8.1f} µs, {theirs / ours:.0f} × opsplit",
        "50 ×",
    )
