"""3.15 loops over a list by a raw index, which must see the list grow and shrink."""

import traceback


def f(items, pairs):
    seen = []
    for item in items:
        for left, right in pairs:
            graph_break()
            seen.append(f"{item}{left:>{right}}")
        if item == 1:
            items.append(7)
        elif item == 2:
            del items[0]
    else:
        seen.append("done")
    return seen


CALLS = [([1, 2, 3], (("a", 2),)), ([], ()), ((1,), [("b", 1)]), (5, ())]


def main():
    for arguments in CALLS:
        try:
            print(arguments, "->", f(*arguments))
        except Exception as error:
            last = traceback.extract_tb(error.__traceback__)[-1]
            print(arguments, "raised", repr(error), "at", last.lineno, repr(error.__context__))
