# Each of these has an idle instruction that looks like a break, a continue or a `while True`.
def like_a_break():
    try:
        try:
            print("body")
            "abc"
        except KeyError:
            pass
        else:
            print("else")
    finally:
        print("finally")


def like_a_continue():
    try:
        try:
            print("body")
            assert 2
        except KeyError:
            pass
        else:
            print("else")
    finally:
        print("finally")


def like_a_loop():
    try:
        pass
    except KeyError:
        pass
    else:
        print("else")
    finally:
        if 3:
            print("finally")


like_a_break()
like_a_continue()
like_a_loop()
