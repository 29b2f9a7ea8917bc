"""An empty cell of the function's own raises UnboundLocalError, and a free one NameError."""

import traceback


def f(way):
    def read():
        return late

    def drop():
        nonlocal late
        del late

    if way > 1:
        late = way
    graph_break()
    if way == 5:
        del late
        graph_break()
    if way == 0:
        return read()
    if way == 2:
        drop()
    if way == 3:
        del late
    return late


CALLS = [(way,) for way in range(6)]


def main():
    for arguments in CALLS:
        try:
            print(arguments, "->", f(*arguments))
        except Exception as error:
            last = traceback.extract_tb(error.__traceback__)[-1]
            print(arguments, "raised", repr(error), "at", last.lineno, repr(error.__context__))
