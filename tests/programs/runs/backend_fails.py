import torch


def f(x):
    x = x.sin()
    print(end="")
    return x.cos()


def broken(graph, inputs):
    raise RuntimeError("no compiler")


torch._dynamo.config.suppress_errors = True
torch.compile(f, backend=broken)(torch.ones(2))
