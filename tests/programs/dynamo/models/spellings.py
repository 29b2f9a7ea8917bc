"""Managers under the other names that imports give them, and one that only looks like torch's."""

import torch as th
import torch.cuda.amp
from contextlib import nullcontext
from torch import amp
from torch.amp import autocast as precision
from torch.autograd.grad_mode import enable_grad


class no_grad:
    def __enter__(self):
        return self

    def __exit__(self, *raised):
        return False


def module_renamed(x, y):
    with th.no_grad():
        x = x + 1
        print("in")
    return x + y


def module_from_package(x, y):
    with amp.autocast("cpu", None, False):
        x = x + 1
        print("in")
    return x + y


def class_renamed(x, y):
    with precision(enabled=False, device_type="cpu"):
        x = x + 1
        print("in")
    return x + y


def class_from_its_own_module(x, y):
    with enable_grad(), nullcontext():
        x = x + 1
        print("in")
    return x + y


def older_autocast(x, y):
    with torch.cuda.amp.autocast(enabled=False, dtype=None):
        x = x + 1
        print("in")
    return x + y


def without_torch_function(x, y):
    with th._C.DisableTorchFunction():
        x = x + 1
        print("in")
    return x + y


def breaks_allowed(x, y):
    with th._dynamo.error_on_graph_break(False):
        x = x + 1
        print("in")
    return x + y


def own_class_of_the_same_name(x, y):
    with no_grad():
        x = x + 1
        print("in")
    return x + y
