"""NULLs of pending calls lie above two pending exits, and a match subject above those."""

import contextlib
import traceback


def f(subject):
    with contextlib.suppress(ZeroDivisionError), contextlib.nullcontext(3) as three:
        match subject:
            case [first, *rest] if max(first, graph_break() or three) > 3:
                return divmod(*(graph_break() or rest), **{})
            case {"key": str(word), **others}:
                return "-".join([word.upper(), str(graph_break()), *others])
    return "fell through"


CALLS = [([4, 7, 2],), ([4, 1, 0],), ([4],), ([1],), ({"key": "a", "b": 1},)]


def main():
    for arguments in CALLS:
        try:
            print(arguments, "->", f(*arguments))
        except Exception as error:
            last = traceback.extract_tb(error.__traceback__)[-1]
            print(arguments, "raised", repr(error), "at", last.lineno, repr(error.__context__))
