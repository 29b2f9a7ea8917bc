"""Before 3.13, names that exec() makes stay in the frame for eval() to find."""

import traceback


def f(a, flag):
    if flag:
        b = 2
    exec("made = a * 2")
    graph_break()
    return dir(), eval("made + b")


CALLS = [(1, True), (1, False)]


def main():
    for arguments in CALLS:
        try:
            print(arguments, "->", f(*arguments))
        except Exception as error:
            last = traceback.extract_tb(error.__traceback__)[-1]
            print(arguments, "raised", repr(error), "at", last.lineno, repr(error.__context__))
