def f(x, y):
    a = x + 1
    graph_break()
    try:
        a = a * y
    except ValueError:
        a = x
    return a
