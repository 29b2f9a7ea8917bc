import torch


class Manager:
    def __enter__(self):
        pass

    def __exit__(self, *error):
        pass


def in_loop(x):
    while x.sum() < 9:
        x = x + 1
    return x


def in_try(x):
    try:
        x = x + 1
        print(end="")
    finally:
        x = x * 2
    return x


def in_later_try(x):
    x = x.sin().cos()
    x = x + 1
    try:
        print(end="")
    except ValueError:
        pass
    return x + 1


def in_manager(x):
    with Manager():
        x = x + 1
        print(end="")
    return x


def without_tensors(x):
    return [x]


def whole(x):
    return x + 1


for one in (in_loop, in_try, in_later_try, in_manager, without_tensors, whole):
    torch.compile(one, backend="eager")(torch.ones(2))
