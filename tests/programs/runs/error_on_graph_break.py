import torch


def helper(x):
    print(end="")
    return x + 1


def f(x):
    x = x.sin()
    torch._dynamo.graph_break()
    with torch._dynamo.error_on_graph_break(True):
        return helper(x.cos())


torch.compile(f, backend="eager")(torch.ones(2))
