import contextlib


def g(a, b):
    return a


def f(x, y):
    with contextlib.nullcontext():
        return g(x + y, g(x, graph_break()))
