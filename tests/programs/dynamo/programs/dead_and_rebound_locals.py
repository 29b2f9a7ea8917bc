def f(x, y, *rest, scale=2, **named):
    a, b = x + 1, y + 1
    graph_break()
    a = b * scale
    return a, rest, {"k": named}
