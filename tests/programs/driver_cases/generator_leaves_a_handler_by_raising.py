# A handler that raises is left, wherever the break is: no exception is being handled afterwards.
import sys


def f():
    try:
        try:
            raise KeyError("first")
        except ValueError:
            pass
    except KeyError:
        graph_break()
        yield repr(sys.exc_info()[1])
    yield repr(sys.exc_info()[1])


def main():
    print(list(f()))
