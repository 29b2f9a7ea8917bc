def by_value(v):
    match v:
        case 0 | 1:
            return "small"
        case "x":
            return "letter"
        case _:
            return "other"
def by_shape(v):
    match v:
        case int(n) if n > 3:
            return n
        case [a, *rest]:
            return a, rest
        case {"k": k}:
            return k
    return None
print([by_value(v) for v in (0, "x", 5)], [by_shape(v) for v in (5, 1, [1, 2], {"k": 3})])
def by_zero(v):
    match v:
        case {0 - 0j: -0.0 - 0j}:
            return "both"
        case 1 - 0j:
            return "one"
print([by_zero(v) for v in ({0: 0}, 1, 2)])
