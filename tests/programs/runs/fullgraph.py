import torch


def f(x):
    x = x.sin()
    print(end="")
    return x.cos()


torch.compile(f, backend="eager", fullgraph=True)(torch.ones(2))
