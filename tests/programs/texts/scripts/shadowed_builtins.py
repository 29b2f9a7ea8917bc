def f(iter, slice, dict):
    return [n for n in iter if n in {1, 2}], f"{slice!r:>{dict}}"
format = repr = frozenset = None
print(f([1, 3], "a", 4), "%s|%r" % ("\n".join("ab"), 1))
