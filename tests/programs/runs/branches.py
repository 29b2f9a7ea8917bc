import torch


def größe(x):
    x = x * 2
    if x.sum() > 0:
        return x.sin()
    return x.cos()


compiled = torch.compile(größe, backend="eager")
compiled(torch.ones(2))
compiled(-torch.ones(2))
compiled(torch.ones(3))
compiled(torch.ones(3, 3))
