import torch


def f(x):
    return x.cos()


def broken(graph, inputs):
    raise RuntimeError('no "compiler"\there')


torch.compile(f, backend=broken)(torch.ones(2))
