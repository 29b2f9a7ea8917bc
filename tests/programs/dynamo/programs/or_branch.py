def f(x, y):
    return ((x + y).sum() or y) + 1
