# Functions to be split at every point, which leaves half-made values on the stack.
def show(*arguments, **named):
    return arguments, named


def calls(a, b):
    return show(a, k=b, j=show(a)), show(*a, 1, k=b, **{"z": a}), show(**{"y": 1}, **{"x": b})


def displays(a, b):
    return [a, *a, b], {b, *a}, {"k": a, "j": b}, {**{b: a}, "k": b}, (*a, b), a[b:][::b], [1, 2, 3]


def strings(a, b):
    return f"{a!r:>{b}} and {b}", "%s-%r" % (a, b)


def unpacking(a, b):
    x, *y = z = a
    x, b = b, x
    a = list(a)
    a[0] += x
    a[:1] *= 2
    return x, y, z, a, b


def closures(a, b):
    def inner(x: int = b, *, y: str = a) -> list:
        return a, b, x, y

    made = lambda z=b: (a, z)
    b += 1
    return inner(), made(), inner.__name__, inner.__annotations__


def decorated(a, b):
    @lambda function: function()
    def plain():
        return plain_global

    return plain


plain_global = 5


def comprehensions(a, b):
    return [x + b for x in a if x], {x: b for x in a}, sum(x * b for x in a), any(x for x in a)


def classes(a, b):
    class Made(dict, metaclass=type):
        size = b

        def first(self):
            return a[0], super().__len__()

    return Made.size, Made().first(), Made.__name__


def imports(a, b):
    import os.path
    import os.path as path
    from os import sep, path as again

    try:
        from os import missing
    except ImportError as error:
        missing = str(error), error.name, error.__context__
    return os.__name__, path is again, sep, missing


def patterns(a, b):
    match a:
        case int(x):
            return x
        case {}:
            return 0
        case [0, *rest] | [*rest, 3]:
            return rest


def mappings(a, b):
    match {"k": b, "j": a}:
        case {"z": x}:
            return x
        case {"k": x, **rest}:
            return x, rest


def repeated_keyword(a, b):
    try:
        return show(k=a, **{"k": b})
    except TypeError:
        return "refused"


def given_cell(a, b):
    read = lambda: b
    b += sum([b for b in a])
    return b, read()


def defaults_of_a_lambda(a, b):
    return show((lambda x=a, *, k=b, j=2: (x, k, j))())


def decorated_cell(a, b):
    @show
    def named():
        return named

    return named[0][0].__name__


def keywords_of_a_pattern(a, b):
    match complex(b, 1):
        case complex(missing=x):
            return x
        case complex(real=2, imag=y):
            return y
