def it():
    print("iterated"); yield 1
def p(): print("p")
def g(*a, **k): pass
def f(a): g(*(*a,), x=p())
f(it())
def h(a): return {*(), a, p()}
try:
    h([])
except TypeError:
    print('unhashable')
