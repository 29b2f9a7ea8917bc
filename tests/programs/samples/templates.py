def clamp(value, limit):
    if value > limit:
        return limit
    return value


def guarded(fallback):
    try:
        BODY
    except ZeroDivisionError:
        return fallback
    return "fine"
