def f(x, y):
    a = x + 1
    graph_break()
    return a if a is None else sum(a * n for n in range(2)) + y
