import torch


def f(x, text):
    return x + len(text)


for length in range(12):
    torch.compile(f, backend="eager")(torch.ones(2), "a" * length)
