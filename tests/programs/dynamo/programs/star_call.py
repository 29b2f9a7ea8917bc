def g(*a, **k):
    return a[0]


def f(x, y):
    return g(*[x + 1, graph_break()], k=y)
