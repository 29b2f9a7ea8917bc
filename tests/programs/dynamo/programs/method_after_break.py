def f(x, y):
    a = x + 1
    graph_break()
    b = [a, y, x]
    b[1:] = [a.add(y, alpha=2)]
    return b
