"""Seeded programs of what generator.py seldom or never writes."""

import sys

import generator
from generator import Generator, indent

PRELUDE = """
import types, typing
counted = 0
def look(made):
    "What a definition has made, without its qualified name or its address."
    if isinstance(made, types.FunctionType):
        annotations = made.__annotations__
        parts = made.__name__, made.__defaults__, made.__kwdefaults__, made.__doc__, annotations
    elif isinstance(made, type):
        values = {name: one for name, one in vars(made).items() if isinstance(one, int)}
        values.pop("__firstlineno__", None)
        parts = made.__name__, [base.__name__ for base in made.__mro__], values
    else:
        parts = made.__name__, made.__module__, made.__value__
    parameters = getattr(made, "__type_params__", ())
    return t(parts, [(one, getattr(one, "__bound__", None)) for one in parameters])
def noted(n):
    return lambda made: (t(n), look(made), made)[2]
class Open:
    def __init_subclass__(cls, **named): t(**named)
class Shelf:
    __match_args__ = "x", "y"
    x = y = 1
    def __getitem__(self, key): return t("get", key)
    def __setitem__(self, key, value): t("set", key, value)
    def __delitem__(self, key): t("del", key)
    def __repr__(self): return f"Shelf({self.x}, {self.y})"
shelf = Shelf()
"""
EXPRESSIONS = [
    *("($N := $E)", "t({$E: $E, 'k': $E})", "t({'j': $E, 'k': $E})", "t({**{1: $E}, 2: $E})"),
    *("t([$E, *[$E], $E])", "t(($E, *[$E]))", "len({$E, *[$E]})", "shelf[$E:$E:$E]"),
    *("shelf[$E:, $E]", "shelf[$E:$E]", "(lambda x=$E, *, y=$E: x + y + $N)()", "(-$E ** 2)"),
    *("t($E, *[$E], k=$E, **{'z': $E})", "t(f'{$N}{$N!s}{$N:{$I}}')", "t('%s %r' % ($E, $E))"),
    *("($E in [$E, 1])", "($E < $E < $E < $E)", "($E and $E or $E)", "(not ($E and $E))"),
    *("any(t($N) for $N in range($I))", "t(tuple($N for $N in [$E] if $N))", "counted"),
    *("t({$N for $N in range($I) for $N in range(2)})", "t([(b := x) for x in range($I)])"),
    *("t({x: $N for x in [$E, 2] if x if $N})", "t(list((lambda: (yield $N))()))", "self.__x"),
    *("(+$E if $E is not None else ~$E)", "t(__class__.__name__)", "t([1, 2, 3], {4, 5, 6})"),
]
STATEMENTS = [
    *("$N = $N = $E", "shelf.x += $E", "shelf[$E] += $E", "shelf[$E:$E] *= $E", "self.__x = $E"),
    *("$N, shelf[$E] = shelf.y, $N = $E, $E", "$N, *shelf[$E], $N = $E, $E, $E", "$N: int = $E"),
    *("($N, $N), $N = ($E, $E), $E", "$N, $N, $N = $N, $N, $N", "del shelf[$E], shelf[$E:]"),
    *("assert $E, $E", "counted += $E", "import os.path as p; t(p.sep)", "shelf[$E]: $N = $E"),
    *("from os import sep, curdir as p; t(sep, p)", "import os.path, sys as p; t(os.sep)"),
    "raise KeyError($E) from ValueError($E)",
    "def g(x=$E, /, y: $N = 1, *z, k: int = $E) -> $N:\n"
    "  'Text.'\n  return x + $N\nlook(g); t(g())",
    "@noted($E)\n@noted($E)\ndef g(x=$E):\n  nonlocal a\n  a += x\ng()",
    "def g():\n  t((yield $N))\nt(list(g()))",
    "async def g(x=$E):\n  return $N\nlook(g)",
    "class C:\n  x = $N\n  y = [$N for z in range(2)][0]\nlook(C)",
    "@noted($E)\nclass C(Open, k=$E):\n"
    "  a = $N\n  def m(self): return __class__.a + $N\nt(C().m())",
    "class C(*[Open], **{'k': $E}):\n  x: $N = 1\nt(C.__annotations__)",
    "match {'k': $E, 1: $E}:\n"
    "  case {'k': 0, **p}: t(p)\n  case {1: $N} if $E: t(1)\n  case {}: t(2)",
    "match [shelf, 1][$I % 2]:\n  case Shelf(0) | 1: t(1)\n  case Shelf(p, y=1 | 2 as $N): t(p)",
    "match $E, $E, $E:\n"
    "  case 0, *p: t(p)\n  case (1, $N, _) as p: t(p)\n  case *_, 2 | None: t(2)",
    "match $E:\n  case 1 | 2: t(1)\n  case shelf.x: t(2)\n  case True: t(3)\n  case $N: t(4)",
    "for $N, *shelf[$E] in [($E, 1), (2, 3)]: t($N)",
    "with Gate(False) as shelf[$E], Gate(True) as shelf.x: t($E)",
    "while ($N := $E) and fuel.pop(): t($E)\nelse: t($E)",
    "try: risky($E)\nexcept (KeyError, [ValueError][$E * 0]) as p: t(p)",
]
GENERICS = [
    "type A = list[$N]\nlook(A)",
    "type A[T: $N, *U, **P] = tuple[T, $N]\nlook(A)",
    "def g[T: $N](x: T = $E, *, y=$E) -> T:\n  return T, $N\nlook(g); t(g())",
    "@noted($E)\ndef g[T]():\n  return $N\nt(g())",
    "@noted($E)\nclass C[T](Open, k=t($N)):\n  x = $N\n  def m(self): return T\nt(C().m())",
]


class WideGenerator(Generator):
    """The rarer statements and expressions, each of which is long in bytecode."""

    def expression(self, depth):
        if depth > 0 and self.random.random() < 0.4:
            return self.fill(EXPRESSIONS, depth)
        return super().expression(min(depth, 0))

    def block(self, depth, exits):
        forms = STATEMENTS + GENERICS * (sys.version_info >= (3, 12))
        lines = []
        for _ in range(self.random.randint(1, 2)):
            if depth > 1 and self.random.random() < 0.4:
                lines += self.compound(depth, exits)
            else:
                lines += self.fill(forms, 2).split("\n")
        return lines

    def helper_body(self):
        return ["pass"]

    def program(self):
        first = "\n".join(indent(indent(["global counted", "self.__x = 1", "c = d = 2"])))
        return PRELUDE + super().program().replace("    c = d = 2", first, 1)


class TightGenerator(Generator):
    """Blocks that start and end together, with nothing between them to tell them apart."""

    def expression(self, _depth):
        return self.fill(["t()", "risky(1)", "t() > 2", "a", *self.extra_expressions[:2]], 0)

    def fill(self, forms, depth):
        return super().fill([one if depth else one.replace("$E", "1") for one in forms], depth)

    def simple(self, exits):
        jumps = [*exits, "raise KeyError"]
        forms = [
            "t()",
            "$E",
            "$E",
            "pass",
            "raise",
            *jumps,
            *[f"if $E: {one}" for one in jumps] * 2,
        ]
        return self.fill(forms, 1)

    def clauses(self):
        forms = [
            *(["while more():"], ["while more():", "else:"], ["while True:"], ["try:", "finally:"]),
            *(["while more() and $E:"], ["try:", "except Exception:"], ["if $E or $E:"]),
        ]
        return self.random.choice(forms) if self.random.random() < 0.5 else super().clauses()

    def compound(self, depth, exits):
        lines = super().compound(depth, exits)
        if lines[0] == "while True:":
            lines.insert(1, "  if not more(): break")
        return [line.replace("t() and fuel.pop()", "more()") for line in lines]

    def block(self, depth, exits):
        nests = depth > 0 and self.random.random() < 0.25 + depth / 4
        lines = self.compound(depth, exits) if nests else [self.simple(exits)]
        return lines + [self.simple(exits)] * (self.random.random() < 0.3)

    def program(self):
        body = self.block(
            3, ["return", *["return $E", "return 1"] * (self.kind != "async generator")]
        )
        start = "async def" if self.extra_clauses else "def"
        method = [
            f"{start} f(self, a, b):",
            *indent([*body, *["yield"] * ("generator" in self.kind)]),
        ]
        more = "def more(): return t() and len(trail) < 40"
        return "\n".join([generator.PRELUDE, more, "class Box(Base):", *indent(method), ""])


class FinallyGenerator(TightGenerator):
    """Ways out of a `finally` and through one, which the compiler copies and then merges."""

    def simple(self, exits):
        jumps = [*exits, "pass"]
        return self.fill(["t()", "$E", "raise", *jumps * 2, *[f"if $E: {one}" for one in jumps]], 1)

    def clauses(self):
        forms = [
            *[["try:", "finally:"]] * 4,
            *(["try:", "except Exception:"], ["try:", "except KeyError as error:", "finally:"]),
            *(["try:", "except Exception:", "else:", "finally:"], ["with Gate($I == 0):"]),
            *(["while more():"], ["while True:"], ["for c in range(2):"], ["if $E:", "else:"]),
        ]
        return self.random.choice(forms)
