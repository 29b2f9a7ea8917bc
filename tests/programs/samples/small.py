"""Short, but it reaches every option of a split."""

from contextlib import nullcontext

KINDS = (1.5, 2j, 10**20, b"\xff", "é", ...)


def wrap():
    try:
        BREAK
    finally:
        print("out")


def inner(x):
    with nullcontext(1):
        return max(x, graph_break() or 0)


def f(x, *, y=2):
    total = x + y
    for n in (1, 2):
        total += inner(n) if x in {1, 2} else (lambda: total)()
    return total


def pieces():
    yield graph_break
