# A waiting generator keeps the exception that it handles, and its caller does not see it.
import sys


def inner():
    yield repr(sys.exc_info()[1])


def f():
    try:
        raise KeyError("own")
    except KeyError:
        graph_break()
        try:
            yield from inner()
            yield repr(sys.exc_info()[1])
        finally:
            graph_break()
            print("  finally", repr(sys.exc_info()[1].__context__))


def main():
    for steps in 1, 2:
        gen = f()
        for _ in range(steps):
            print(next(gen), sys.exc_info()[1])
        try:
            gen.throw(OSError())
        except OSError as error:
            print(repr(error.__context__))
