import contextlib


def f(x, y):
    manager = contextlib.nullcontext()
    a = x + 1
    graph_break()
    with manager:
        return a * y
