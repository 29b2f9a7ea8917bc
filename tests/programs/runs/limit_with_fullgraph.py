import torch


def f(x, text):
    return x + len(text)


torch._dynamo.config.recompile_limit = 2
for length in range(3):
    torch.compile(f, backend="eager", fullgraph=True)(torch.ones(2), "a" * length)
