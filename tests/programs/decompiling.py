"""Every kind of statement and expression, with effects that show their order."""

import contextlib
import os.path
import os.path as paths
from math import floor as down, pi

COUNT = 0


def see(value):
    print("see", value)
    return value


class Loud:
    def __init__(self, truth):
        self.truth = truth

    def __bool__(self):
        print("bool", self.truth)
        return self.truth

    def __lt__(self, other):
        print("less")
        return self

    def __repr__(self):
        return f"Loud({self.truth})"


def conditions(a, b, c):
    if a and (b or not c):
        see(1)
    elif not (a or b):
        see(2)
    else:
        see(3)
    yield a and b, a or b or c, (a and b) or c, (a or b) and c, a if b else c
    yield see(a) < see(b) < see(c), [1 if a < b < c else 2], not a < b
    assert a or b or not c, see("message")


def assignments(box, *rest, key=(1, 2), **named):
    global COUNT
    COUNT += 1
    a, (b, *c), box[0] = see(1), see((2, 3, 4)), see(5)
    a, b = b, a
    x = y = box[see(1)] = see(6)
    box[see(0)] += see(7)
    box[1:] *= 2
    del box[see(-1)], x
    if (n := len(box)) > 1:
        see(n)
    return a, b, c, y, box[::2], [*rest, *key, 3], {**named, "k": 1}, {1, 2, 3}, -(2**-a), (-2) ** b


def loops(n):
    found = []
    for i in range(n):
        if i == 1:
            continue
        while i > 2 and found:
            i -= 1
            if i == 4:
                break
        else:
            found.append(-i)
        if i == 5:
            break
        found.append(i)
    else:
        found.append("end")
    while True:
        n -= 3
        if n < 0:
            return found, [(j, k) for j in found if j for k in "ab"], sum(1 for _ in found)


def handlers(kind):
    for _ in range(2):
        try:
            with contextlib.suppress(OSError), contextlib.nullcontext(kind) as got:
                if got is None:
                    return see("early")
                raise got("text") from None
        except KeyError as error:
            see(repr(error))
            continue
        except (ValueError, TypeError):
            break
        else:
            see("else")
        finally:
            see("finally")
    return f"{kind.__name__!r:>{10 + 2}} {{{pi:.2f}}}\n"


def definitions(step):
    def twice(f):
        return lambda *a, k=2: f(*a) * k

    class Base:
        "A docstring."

        def __hidden(self):
            return step

        def get(self):
            return self.__hidden()

    class Child(Base, metaclass=type):
        @twice
        def get(self, more: int = 1) -> int:
            nonlocal step
            step += more
            return super().get()

    import os.path as inner

    return Child().get(), step, Base.__doc__, inner is paths is os.path, down(pi)


def main():
    for number in range(8):
        with contextlib.suppress(AssertionError):
            for value in conditions(*(Loud(bool(number >> bit & 1)) for bit in range(3))):
                print(value)
    print(assignments([0, 1, 2], 8, z=9), COUNT, loops(3), loops(8), definitions(1))
    for kind in None, KeyError, ValueError, OSError:
        print(handlers(kind))
