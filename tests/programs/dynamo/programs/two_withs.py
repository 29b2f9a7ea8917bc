import contextlib


def f(x, y):
    with contextlib.nullcontext(), contextlib.nullcontext():
        a = [x + 1, graph_break()]
    return a[0] * y
