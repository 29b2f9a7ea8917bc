import torch


def f(x):
    x = x.sin()
    torch._dynamo.skip_frame()
    return x.cos()


torch.compile(f, backend="eager")(torch.ones(2))
