import torch


def step(model, x):
    model(x).sum().backward()
    torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0, error_if_nonfinite=True)
    return x.tolist(), x.sum().item()


torch.compile(step, backend="eager")(torch.nn.Linear(2, 2), torch.ones(2))
