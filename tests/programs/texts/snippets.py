# Each paragraph is compiled in a function, a class and a module, wherever it is valid.

a = b = 0

a.x = b[0] = c = None

a, b = 0, c

a, b = c, 0

a, b = 1, 2

a.x, b = c(), 1

a.x, b = 1, c()

a, b, c = 1, g(), 2

a, b, c = 1, 2, g()

a, b, c = g(), 1, 2

a, b, c = g(), h(), 2

a, b, c = 1, g(), h()

a.x, b.x, c.x = 1, 2, g()

a.x, b.x, c.x = g(), 1, 2

a.x, b, c = g(), 1, h()

a, b, c = c, a, b

a, b = b, a

a[0], a[1] = a[1], a[0]

a, b, c, d = 1, g(), 2, h()

(a, b), c = g(), 1

a, (b, c) = 1, g()

a, (b, c) = h(), (g(), 1)

a = b, c = g()

a, b = c = g()

a, b = c = 1, 2

a, b = c, d = g(), h()

a, *b = c

*a, b.x = c

[a] = b

() = b

g(a, (b := 1))

g(a, (b := h()), b)

if (a := g()) is None: h()

a = (b := g()) + 1

a.x, a.y

[a.x, g(), 1]

a

a.x += 1; a[b] *= 2; a[b:c] -= 3; a[b:c:1] |= 4; a[1:2] += 1; a[1,2] += 1

a.x += b if c else 1

a[b if c else 1] += g() or h()

del a, b.x, c[0], c[1:2]

g(*a); g(*a, b); g(1, **b); g(a, *b, k=1, **c, j=2); g(**a, **b); g(*(a, b)); g(**{'a': 1}); g(*a, k=1); g(*(*a,), x=h())

x = [1, 2, 3], [1, 2], {1, 2, 3}, {1, 2}, [*(1, 2), a], {*(), a}, (*a,), (*[a, b],), {**a, 'k': 1}, {'k': 1, **{'j': a}}, {**{'a': b}}, {*()}

x = {a: 1, b: 2}, {'a': a, 'b': b}, {'a': a}

x = a in {1, 2}, a in [1, 2], a in [b, c], a not in (1,), a < b < c, a < 1 < c, a is b is not c, not a < b, not (a in b), not not a

x = a if b else c, a and b or c, (a or b) and c, a or b if c else a and b, not (a and b), (a if b else c) or g()

x = a < b < c or g()

x = (a < b < c) + 1

x = (a and b) if c else (a < b < c)
h(a, b, c)

if (a if b else c): g()
h()

if not (a if b else c) or h(): g()

if (a or b) + 1: g()

x = (a or b) or c

x = a or (b or c)

x = ((a and b) or c) and g()

x = (not a or b) and c

x = [i for i in a if b if c], {i: j for i, j in a for k in b}, {i for i in a if b or c}, (i for i in a if b and not c)

x = [[j for j in i] for i in a], [i if b else c for i in a], [i or b for i in a], [lambda: i for i in a]

x = [y for i in a for y in [g(i)]]

x = [y for i in a for y in (g(i),) if y]

x = [(y := i) for i in a]

x = [i for i in (a if b else c)], [i for i in [1, 2]], (i for i in {1, 2}), [i for i in (j for j in a)]

x = [i for i in a if 1 < i < 3]

x = [0 for a.x in b], [0 for _ in a], [0 for () in a]

x = any(i for i in a), all(i for i in a), tuple(i for i in a), list(i for i in a), set(i for i in a)

if any(i for i in a) and b: g()

x = lambda: (yield)

x = lambda a, b=1, /, c=g(), *d, e, f=2, **k: a if b else c

x = lambda: a or b

x = lambda: lambda: a < b < c

x = lambda: None if a else 1

x = f"{a}", f"{a!r:>{b}}x", f"{a}{b}", f"", f"a", f"{a:}", f"{'a'}", f"{a=}", f"{{{a}}}", f"{ {a}}", f"{a['k']}'\"", f"{a:{b}.{c}}"

x = "%s and %r" % (a, b), "%5s%%" % (a,), "%s" % (a.join("\n"),)

x = f"""{a["it's"]}""", f'{f"{a}"}'

x = 1e999, -1e999, 1e999 * 0, -0.0, -3j, 0 - 3j, (-1.5) ** a, -(1 - 2j), 1e999j, (-0.0, 1e999), 10 ** 30, -0j, -(0 - 3j), -(1 + 0j), (1).real, ...

x = a[1:2], a[:], a[::2], a[1:2, 3], a[...], a[()], a[1,], a[b:c, ::-1], a[None], a[:None], a[(1, 2):3], a[::]

x = a[*b], a[*b, 1:2]

import a.b, c as d, e.f.g as h; from . import a; from ..b import c as d, e

import __p; from m import __q

from m import *

assert a
assert a, b
assert a and b, c
assert not a
assert a < b < c

assert False, "x"

assert 0

global z
z = 1

def g(x: int = 1, /, y: str = a, *z: b, k: c = 2, **w: a or b) -> None: "doc"

def g(x=a if b else c, *, k=a or b): pass

@a
@b.c(1 if c else 2)
def g(): pass

@a
class G(b, *c, k=1, **d): pass

class G(a if b else c): x = a

class G:
    def __p(self, __x=1, *, __y: int = 2): return self.__z, __x, super().g(), __class__
    __w: int = 1
    class __H: pass

x: int = 1
y: a or b
a.x: int = 2
(z): int

if a:
    x: int = 1
else:
    y: str
z: int

if 0:
    x: int

x: int = yield

def g():
    x: int
    return x

def g():
    nonlocal a
    return 1

def g():
    global a
    return lambda: a

def g():
    return
    yield

async def g():
    return [i async for i in a], [await i for i in a], (i async for i in a), {i: await i for i in a if await b}, [[j async for j in i] for i in a]

async def g():
    await a; x = await a + await b; h(await a, k=await b)

def g():
    x = yield a, b; yield from a; h((yield), (yield from b)); x += yield

def g():
    """a
    b
      c
    """

def g():
    """ "x" \\ \t " """

def g():
    """a
    """

def g[T: int, *Ts, **P](x: T = 1, *y: *Ts) -> T: return T

class G[T: (a, b)](c, *a, k=1): x: T

type X[T] = a or T

type X = None

@a
async def g[T](x=a if b else c): pass

x = t"{a}", t"", t"{a + 1!r:{b}}", t"{a["k"]}{ b }", t"{a,b}", t"{a if b else c}"

print(a, end="") if b else g()

x = -a ** -b, (-a) ** b, ~a + +b, a @ b // c, (a, b)[0], (lambda: 1)(), (a if b else c).x, 1 if a else 2 if b else 3

x = a if b else (c, 1)
return (a if b else c)

return a and b

return a < b < c

return a, (b if c else 1)

return not a or (b and c)

return g(a if b else c)

return (a if b else c) + 1

raise a if b else c

raise a(b or c) from None

a and g()
h(a, b, c)

a < b < g()
h(a, b, c)

a() if b else c()
h(a, b, c)

_, _, a = b
for _, *_, _ in c: g()

a, b = lambda: 1, lambda: 2

a = b = lambda: 1

x = {1, 1.0, True}

x = [i for i in a], [lambda: i for i in b]

x = [*i for i in a], {**i for i in a}, (*i for i in a)

lazy import a.b
lazy from a import b

match a:
    case 0 | None: g()
    case int(n, k=[_, 1]) if n > 3: g()
    case [x, *rest, 2]: g()
    case [x, *_, y]: g()
    case {"k": k, b.c: _, **rest}: g()
    case [x, y, 1] | [y, 2, x] as z: g()
    case [] | {} | [*_]: g()
    case q if q: g()
    case _ if b: g()
    case -1 + 2j: g()
h()

match a, b:
    case (0, x) | (x, 0): return x
    case (True, _) if b or c: return 1
    case other: return other

for i in a:
    match i:
        case "x": continue
        case b.c: break
        case str() | bytes(): g()
h(a, b, c)

assert g() is h() is c
if a not in b() in c or c: g()
h(a, b, c)

while a <= b and g(a) or a > b and h(a): a += 1
while not (a in b or c is None): a += 1
h(a, b, c)

g(a and "1" or "0", (a or 0) and b)
if a: assert b
if a:
    assert b or c, g()
h(a, b, c)

g(a and h() or b, (a or h()) and b)
h(a, b, c)
