def f(x, y):
    a = x + 1
    graph_break()
    if y is None:
        a = x
    else:
        a = y
    return a
