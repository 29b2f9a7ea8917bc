import contextlib


def f(x, y):
    a = x + 1
    graph_break()
    with contextlib.nullcontext():
        return a * y
