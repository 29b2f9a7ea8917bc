# The compiler's copies of a tail can start in the middle of `e = None; del e`.
def f(x):
    try:
        raise KeyError
    except KeyError as e:
        try:
            print(repr(e))
        except ValueError as e:
            with x:
                print("inner")
        else:
            return print("else")
f(None)
