import torch


def hook(grad):
    print(end="")
    return grad * 2


x = torch.ones(2, requires_grad=True)
x.register_hook(hook)
loss = x.sin().sum()
with torch._dynamo.compiled_autograd._enable(torch.compile(backend="eager")):
    loss.backward()
