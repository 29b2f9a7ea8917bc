"""A comprehension's variable is a cell, and hides both a cell and an unbound local."""

import traceback


def f(x, count):
    def outer():
        return x

    for turn in range(2):
        made = [lambda: x + y for x in range(count) for y in [graph_break() or 6 // (2 - x)]]
        x += turn
    return outer(), [one() for one in made], x


CALLS = [(10, 0), (10, 2), (10, 3)]


def main():
    for arguments in CALLS:
        try:
            print(arguments, "->", f(*arguments))
        except Exception as error:
            last = traceback.extract_tb(error.__traceback__)[-1]
            print(arguments, "raised", repr(error), "at", last.lineno, repr(error.__context__))
