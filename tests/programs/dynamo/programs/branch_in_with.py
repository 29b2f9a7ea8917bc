import contextlib


def f(x, y):
    with contextlib.nullcontext():
        if (x + y).sum() > 0:
            x = x + 1
        else:
            x = y * x
    return x
