# Compile ids start again after a reset.
import torch


def f(x):
    x = x + 1
    print(end="")
    return x * 2


def g(x):
    for _ in range(2):
        x = x + 1
        print(end="")
    return x


torch.compile(f, backend="eager")(torch.ones(2))
torch.compiler.reset()
torch.compile(g, backend="eager")(torch.ones(2))
