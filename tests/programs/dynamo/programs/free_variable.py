def make(scale):
    def f(x, y):
        a = x * scale
        graph_break()
        return a + y * scale

    return f


f = make(3)
