"""Breaks in except* clauses, with part of the group left over."""

import sys
import traceback


def f(*kinds):
    seen = []
    try:
        try:
            raise ExceptionGroup("all", [kind(n) for n, kind in enumerate(kinds)])
        except* KeyError as group:
            graph_break()
            seen.append((repr(group), repr(sys.exception())))
        except* ValueError:
            graph_break()
            raise
    except ExceptionGroup as rest:
        seen.append(repr(rest))
    return seen


CALLS = [(KeyError,), (KeyError, ValueError), (TypeError, KeyError, ValueError)]


def main():
    for arguments in CALLS:
        try:
            print(arguments, "->", f(*arguments))
        except Exception as error:
            last = traceback.extract_tb(error.__traceback__)[-1]
            print(arguments, "raised", repr(error), "at", last.lineno, repr(error.__context__))
