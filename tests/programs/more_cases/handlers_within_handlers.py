"""sys.exc_info() and bare raise, three handlers deep, with a return on the way out."""

import sys
import traceback


def f(way):
    seen = []
    try:
        raise KeyError(1)
    except KeyError:
        try:
            raise ValueError(2)
        except ValueError as error:
            try:
                graph_break()
                seen.append(repr(sys.exc_info()[1]))
                if way == 0:
                    return seen, repr(error)
                if way == 1:
                    raise
            finally:
                graph_break()
                seen.append(repr(sys.exc_info()[1]))
        if way == 2:
            raise
    return seen, sys.exc_info()


CALLS = [(way,) for way in range(4)]


def main():
    for arguments in CALLS:
        try:
            print(arguments, "->", f(*arguments))
        except Exception as error:
            last = traceback.extract_tb(error.__traceback__)[-1]
            print(arguments, "raised", repr(error), "at", last.lineno, repr(error.__context__))
