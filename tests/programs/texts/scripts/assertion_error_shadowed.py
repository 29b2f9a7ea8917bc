AssertionError = KeyError
def f():
    assert False, "x"
try:
    f()
except Exception as error:
    print(repr(error))
