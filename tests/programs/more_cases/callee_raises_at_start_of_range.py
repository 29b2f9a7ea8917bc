"""From 3.13, what an inlined callee raises finds its handler by the unit before the call."""

import traceback


class Awkward:
    @property
    def size(self):
        raise KeyError("size")

    def __getitem__(self, key):
        raise KeyError(key)

    def items(self):
        yield 1
        raise KeyError("items")


def f(way):
    caught = 0
    graph_break()
    for _ in range(40):
        try:
            if way == 0:
                Awkward().__getitem__(way)
            elif way == 1:
                print(Awkward().size)
            elif way == 2:
                print(Awkward()[way])
            for _ in Awkward().items():
                pass
        except KeyError:
            caught += 1
    return caught


CALLS = [(way,) for way in range(4)] * 30


def main():
    for arguments in CALLS:
        try:
            print(arguments, "->", f(*arguments))
        except Exception as error:
            last = traceback.extract_tb(error.__traceback__)[-1]
            print(arguments, "raised", repr(error), "at", last.lineno, repr(error.__context__))
