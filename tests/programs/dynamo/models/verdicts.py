"""One function for each kind of place where tracing can fail, whether or not Dynamo resumes there.

An operation of `awkward` prints, so tracing fails at the instruction that uses it.
"""

import contextlib
import warnings

import torch


class Awkward:
    def __call__(self, *args, **kwargs):
        print("awkward")
        return 1

    __getitem__ = __setitem__ = __delitem__ = __setattr__ = __delattr__ = __call__
    __add__ = __iadd__ = __neg__ = __lt__ = __eq__ = __contains__ = __call__
    __hash__ = None

    def __iter__(self):
        print("awkward")
        return iter([1, 2])

    def __format__(self, spec):
        print("awkward")
        return "1"

    @property
    def value(self):
        print("awkward")
        return 1


class Timer:
    def __enter__(self):
        return self

    def __exit__(self, *raised):
        return False


@contextlib.contextmanager
def timed():
    yield


awkward = Awkward()


def call(x, y):
    return x + 1, awkward(), y


def call_with_keywords(x, y):
    return x + 1, awkward(key=1), y


def call_with_stars(x, y):
    return x + 1, awkward(*[x, y]), y


def subscript(x, y):
    return x + 1, awkward[0], y


def slice_(x, y, start=1):
    return x + 1, awkward[start:3], y


def store_subscript(x, y):
    awkward[0] = x + 1
    return y


def store_slice(x, y, start=1):
    awkward[start:3] = x + 1
    return y


def store_attribute(x, y):
    awkward.name = x + 1
    return y


def delete_subscript(x, y):
    x = x + 1
    del awkward[0]
    return x + y


def delete_attribute(x, y):
    x = x + 1
    del awkward.name
    return x + y


def load_attribute(x, y):
    return x + 1, awkward.value, y


def arithmetic(x, y):
    return x + 1, awkward + 1, y


def arithmetic_in_place(x, y):
    x = x + 1
    total = awkward
    total += 1
    return x + y + total


def negation(x, y):
    return x + 1, -awkward, y


def comparison(x, y):
    return x + 1, awkward < 1, y


def comparison_in_test(x, y):
    x = x + 1
    if awkward == 1:
        x = x * 2
    return x + y


def membership(x, y):
    return x + 1, 1 in awkward, y


def unpacking(x, y):
    x = x + 1
    first, second = awkward
    return x + y + first + second


def iteration(x, y):
    x = x + 1
    for number in awkward:
        x = x + number
    return x + y


def branch(x, y):
    if x.sum() > 0:
        return x
    return y


def branch_to_return(x, y):
    return x.sum() or y + 1


def before_return_of_result(x, y):
    return awkward(x + y)


def before_return_of_constant(x, y):
    awkward(x + y)
    return 1


def before_falling_off_the_end(x, y):
    awkward(x + y)


def in_for_loop(x, y):
    for _ in range(2):
        x = x + y
        print("in")
    return x


def in_while_loop(x, y, count=2):
    while count:
        x = x + y
        print("in")
        count -= 1
    return x


def in_loop_before_return(x, y):
    for _ in range(2):
        x = x + y
        print("in")
        return x + 1
    return y


def in_else_of_loop(x, y):
    for _ in range(2):
        x = x + y
    else:
        print("else")
    return x


def in_try(x, y):
    x = x + 1
    try:
        print("in")
    except ValueError:
        x = y
    return x + y


def in_else_of_try(x, y):
    try:
        x = x + 1
    except ValueError:
        x = y
    else:
        print("else")
    return x + y


def in_handler(x, y):
    x = x + 1
    try:
        raise ValueError
    except ValueError:
        print("in")
    return x + y


def in_try_inside_with(x, y):
    with torch.no_grad():
        x = x + 1
        try:
            print("in")
        finally:
            x = x + y
    return x


def in_with_inside_try(x, y):
    x = x + 1
    try:
        with torch.no_grad():
            print("in")
    finally:
        x = x + y
    return x


def in_list_comprehension(x, y):
    x = x + 1
    return [awkward(t) for t in (x, y)], y


def in_dict_comprehension(x, y):
    x = x + 1
    table = {name: awkward(name) for name in "ab"}
    return x + table["a"]


def in_set_comprehension(x, y):
    x = x + 1
    found = {awkward(name) for name in "ab"}
    return x + len(found)


def in_returned_comprehension(x, y):
    x = x + 1
    return [awkward(t) for t in (x, y)]


def in_comprehension_at_an_operator(x, y):
    x = x + 1
    sums = [awkward + n for n in (1, 2)]
    return x + sums[0]


def in_nested_comprehension(x, y):
    x = x + 1
    rows = [[awkward(n) for n in (1, 2)] for _ in "ab"]
    return x + rows[0][0]


def in_comprehension_inside_loop(x, y):
    for _ in range(2):
        x = x + sum([awkward(n) for n in (1, 2)])
    return x + y


def in_comprehension_inside_try(x, y):
    x = x + 1
    try:
        ones = [awkward(n) for n in (1, 2)]
    finally:
        x = x + y
    return x + ones[0]


def in_comprehension_inside_with(x, y):
    with torch.no_grad():
        x = x + 1
        ones = [awkward(n) for n in (1, 2)]
        x = x + ones[0]
    return x + y


def in_comprehension_inside_own_manager(x, y):
    with Timer():
        x = x + 1
        ones = [awkward(n) for n in (1, 2)]
    return x + ones[0]


def in_own_manager(x, y):
    with Timer():
        x = x + 1
        print("in")
    return x + y


def in_own_generator_manager(x, y):
    with timed():
        x = x + 1
        print("in")
    return x + y


def in_own_manager_inside_no_grad(x, y):
    with torch.no_grad(), Timer():
        x = x + 1
        print("in")
    return x + y


def in_no_grad_inside_own_manager(x, y):
    with Timer(), torch.no_grad():
        x = x + 1
        print("in")
    return x + y


def after_own_manager(x, y):
    with Timer():
        x = x + 1
    print("after")
    return x + y


def in_suppress(x, y):
    with contextlib.suppress(ValueError):
        x = x + 1
        print("in")
    return x + y


def in_catch_warnings(x, y):
    with warnings.catch_warnings():
        x = x + 1
        print("in")
    return x + y


def in_record_function(x, y):
    with torch.profiler.record_function("step"):
        x = x + 1
        print("in")
    return x + y


def in_profile(x, y):
    with torch.autograd.profiler.profile():
        x = x + 1
        print("in")
    return x + y


def in_cpu_autocast(x, y):
    with torch.cpu.amp.autocast():
        x = x + 1
        print("in")
    return x + y


def in_device(x, y):
    with torch.device("cpu"):
        x = x + 1
        print("in")
    return x + y


def in_disabled_hooks(x, y):
    with torch.autograd.graph.disable_saved_tensors_hooks("no hooks"):
        x = x + 1
        print("in")
    return x + y


def in_disabled_torch_function(x, y):
    with torch._C.DisableTorchFunctionSubclass():
        x = x + 1
        print("in")
    return x + y


def in_dual_level(x, y):
    with torch.autograd.forward_ad.dual_level():
        x = x + 1
        print("in")
    return x + y


def in_chosen_manager(x, y, training=False):
    manager = contextlib.nullcontext() if training else torch.no_grad()
    with manager:
        x = x + 1
        print("in")
    return x + y


def in_generator(x, y):
    def steps():
        yield x + 1
        print("in")
        yield y

    return sum(steps())
