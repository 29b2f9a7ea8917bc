"""A program written against release 1.1.0 of the Python package.

What it printed then is in client.py.txt.
"""

import inspect

import opsplit
from opsplit import graph_break


def scaled(x, by=3):
    y = x * by
    graph_break()
    return y + 1


def counted(n):
    for i in range(n):
        graph_break()
        yield i


def parameters_of(function):
    return [name for name in inspect.signature(function).parameters if name != "self"]


def main():
    for options in [{}, {"hand_over": "driver"}, {"like": "torch-2.14"}, {"graph_call": True}]:
        head = opsplit.split(scaled, **options)
        print("split", options, head(2), head.__name__, opsplit.verify(head))
    print("generator", list(opsplit.split(counted)(3)))
    print("code", type(opsplit.split(scaled.__code__)).__name__)
    print(opsplit.decompile(scaled).rstrip())
    (fault,) = opsplit.verify(scaled.__code__.replace(co_stacksize=1))
    print("fault", sorted(fault), fault["kind"])
    try:
        opsplit.split(scaled, line=1)
    except opsplit.OpsplitError as error:
        print("error", error.status)
    print("show", parameters_of(opsplit.show))
    for name in ("frames", "breaks", "show", "save", "link"):
        print("capture", name, hasattr(opsplit.Capture(), name))
    print("types", opsplit.Frame.__name__, opsplit.Fault.__name__, opsplit.__version__[:2])


if __name__ == "__main__":
    main()
