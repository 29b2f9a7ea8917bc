import torch


def f(x):
    print(end="")
    return x.cos()


def g(x):
    return x + 1


try:
    torch.compile(f, backend="eager", fullgraph=True)(torch.ones(2))
except torch._dynamo.exc.Unsupported:
    torch.compile(g, backend="eager")(torch.ones(2))
