"""How the time and memory of a split grow with the size of the function."""

from collections.abc import Callable

from measure import OUTPUT, memory_row, native_seconds, peak_megabytes, row, write_input

SHAPES: dict[str, Callable[[int], str]] = {
    "instructions": lambda n: "  x = g(x, 1) + x\n" * n,
    "handlers": lambda n: "  try: g(x)\n  except KeyError: x = 1\n" * n,
    "constants": lambda n: "".join(f"  x = {i}.5\n" for i in range(n)),
    "locals": lambda n: "".join(f"  v{i} = x\n" for i in range(n)),
    "breaks": lambda n: "  x += 1\n  graph_break()\n" * (n // 50),
}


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
