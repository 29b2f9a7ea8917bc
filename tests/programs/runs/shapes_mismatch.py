import torch


def f(x):
    return x.cos() @ torch.ones(3, 3)


torch.compile(f, backend="eager")(torch.ones(2))
