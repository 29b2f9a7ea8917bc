"""Models in the style of everyday training and inference code."""

import contextlib
import logging

import torch
import torch.nn.functional as F
from torch import nn, no_grad

log = logging.getLogger("everyday")


class Block(nn.Module):
    def __init__(self):
        super().__init__()
        self.norm = nn.LayerNorm(2)
        self.up = nn.Linear(2, 4)
        self.down = nn.Linear(4, 2)
        self.layers = nn.ModuleList([nn.Linear(2, 2), nn.Linear(2, 2)])
        self.history = []

    def forward(self, x, y):
        residual = x
        hidden = self.up(self.norm(x))
        if hidden.abs().max() > 100:
            hidden = hidden.clamp(-100, 100)
        x = self.down(F.gelu(hidden)) + residual
        self.history.append(x.mean().item())
        for layer in self.layers:
            x = layer(x).relu()
        return x.add(y)

    def evaluate(self, x, y):
        with torch.set_grad_enabled(self.training):
            out = self.norm(x)
            print("evaluated")
            return out.mul(y)


block = Block()


def transformer_block(x, y):
    return block(x, y) + 1


def grad_mode_from_attribute(x, y):
    return block.evaluate(x, y) + 1


def reassigned_between_breaks(x, y):
    a = x + 1
    print("one")
    x = a * 2
    b = x.sin()
    print("two")
    a = b.cos()
    y = y + a
    print("three")
    return x + y + a + b


def stored_out_of_order(x, y, scale=None):
    if scale is not None:
        late = x * scale
        return late
    early = x + 1
    late = early * y
    print("both")
    return late - early


def deleted_and_made_again(x, y):
    a = x + 1
    b = y + a
    del a
    a = b * 2
    print("again")
    return a + b


def training_step(x, y):
    prediction = x @ y
    loss = F.mse_loss(prediction, y)
    if torch.isnan(loss):
        print("skipped")
        return loss.detach()
    with torch.no_grad():
        error = (prediction - y).abs().mean().item()
        log.warning("error %.2f", error)
    return loss * 2


def frozen_then_trained(x, y):
    with no_grad():
        features = x.sin()
        with torch.enable_grad():
            head = features * y
            print("inner")
            head = head.tanh()
        print("outer")
    return head + features


def grad_switched_off(x, y):
    with torch.set_grad_enabled(False):
        x = x + 1
        print("off")
        return x.matmul(y)


def inference(x, y):
    with torch.inference_mode():
        scores = (x @ y).softmax(-1)
        best = scores.argmax().item()
        chosen = scores.flatten()[best]
    return chosen + 1


def inference_switched_off(x, y):
    with torch.inference_mode(False):
        x = x * 2
        torch._dynamo.graph_break()
        x = x + y
    return x


def mixed_precision(x, y):
    with torch.no_grad(), torch.amp.autocast(device_type="cpu", cache_enabled=False):
        h = x @ y
        print(h.dtype)
        h = h.float().sum()
    return h + 1


def precision_by_flag(x, y, amp=False):
    with torch.autocast("cpu", enabled=amp):
        h = x @ y
        print("amp")
    return h + 1


def manager_kept_for_later(x, y):
    precision = torch.autocast("cpu", enabled=False)
    x = x + 1
    print("one")
    x = x * 2
    print("two")
    with precision:
        return x @ y


def named_null_context(x, y):
    with contextlib.nullcontext() as nothing:
        x = x + 1
        print(nothing)
        return x - y


def method_chain(x, y):
    out = x.t().contiguous().view(-1).mul(y.sum().item()).add(1)
    return out.view(2, 2).sum(dim=0, keepdim=True)


def metrics(x, y):
    results = {"sum": x.sum().item(), "max": y.max().item(), "shape": x.shape}
    names = sorted(results)
    return x * results[names[0]]


def comprehensions_either_side(x, y):
    parts = [t + 1 for t in (x, y)]
    print("between")
    doubled = [t * 2 for t in parts]
    print("after")
    return sum([t.sum() for t in doubled])


def sizes_to_python(x, y):
    rows = (x + y).long().tolist()
    first, second = rows
    print(
        first,
        second,
    )
    return x[: len(first)] + second[0]


def conditional_expression(x, y):
    z = x.sin() if x.mean() > 0 else x.cos()
    w = y if (z > 0).all() and (y > 0).any() else -y
    return z + w


def early_exit(x, y, mask=None):
    x = x + 1
    if not x.isfinite().all():
        raise ValueError("not finite")
    if mask is not None:
        x = x.masked_fill(mask, 0)
    return x + y


def closure_updated(x, y):
    calls = 0

    def step(t):
        nonlocal calls
        calls += 1
        return t + y

    x = step(x)
    print(calls)
    return step(x) * calls


def last_of_loop(x, y):
    for power in (1, 2):
        term = x**power
    print("done")
    return term + y


def accumulated_in_loop(x, y):
    total = 0
    outputs = []
    for power in (1, 2):
        term = x**power
        outputs.append(term)
        total = total + term
    print("done")
    for term in outputs:
        total = total + term * y
    return total


def handled_later(x, y, *extra, **options):
    fallback = x * 0
    print("before")
    try:
        out = x + options["bias"]
    except KeyError:
        out = fallback + len(extra)
    return out + y


def augmented_item(x, y):
    totals = {"loss": 0.0}
    totals["loss"] += (x - y).pow(2).mean().item()
    print(f"loss {totals['loss']:.2f}", flush=True)
    return x + totals["loss"]
