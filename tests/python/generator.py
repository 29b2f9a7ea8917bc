"""Seeded programs that nest every construct that a split must survive."""

import random
import sys

PRELUDE = """
import sys
def t(*args, **named):
    trail.append(repr((args, sorted(named.items()), sys.exc_info()[1])))
    return len(trail) % 5
def risky(n):
    if t(n) == 0:
        raise (KeyError, ValueError, TypeError)[len(trail) % 3](repr(n))
    return n
class Gate:
    def __init__(self, swallows): self.swallows = swallows
    def __enter__(self): return t("enter")
    def __exit__(self, kind, error, traceback):
        t("exit", kind)
        return self.swallows
class Loud(int):
    "A number that notes when it is freed."
    def __del__(self): freed(int(self))
class Pause:
    def __init__(self, value): self.value = value
    def __await__(self): return t("woken", (yield self.value))
class Feed:
    def __init__(self, count): self.count = count
    def __aiter__(self): return self
    async def __anext__(self):
        self.count -= 1
        if self.count < 0: raise StopAsyncIteration
        return await Pause(risky(self.count))
    async def __aenter__(self): return await Pause("aenter")
    async def __aexit__(self, kind, error, traceback): return await Pause(kind) > self.count
def child(count):
    try:
        for n in range(count): t("child", (yield n))
    except KeyError: t("child caught")
    finally: t("child ends")
    return count
def wrap():
    try: risky("before")
    except Exception: pass
    try: BREAK
    finally: len("after")
class Base:
    def m(self, *args, **named): return t("base", *args, **named)
"""
NAMES = "abcde"


# One for each kind of instruction that can raise.
FAILING = [
    *("(1 // $E)", "[1, 2][$E]", "{0: 1}[$E]", "$N.missing", "missing", "(-[$E, ''][$I % 2])"),
    *("t(k=1, **{'k': $E})", "t(*$N)", "t(**$N)", "len({[$E]: 1})", "len({*$N})", "($N in $N)"),
    *("(None < $E)", "len(f'{$N:q}')", "$N[1:]", "super().missing", "next(iter(()))"),
]
FAILING_STATEMENTS = [
    *("$N, $N = [$E] * $I", "$N, *_ = $N", "$N.x = $E", "$N[0] = $E", "del $N[0]", "del $N.x"),
    *("from sys import missing", "for $N in $N: pass", "with $N: pass"),
]
# What each kind of function can do beside the rest: expressions, and clauses.
AWAITS = (
    ["(await Pause($E))"],
    [["async for $N in Feed($I):", "else:"], ["async with Feed($I) as $N:"]],
)
KINDS = {
    "function": ([], []),
    "generator": (["(yield $E)", "(yield from child($I))", "((yield from [$E]) or 0)"], []),
    "coroutine": ([*AWAITS[0], "len([$N async for $N in Feed($I)])"], AWAITS[1]),
    "async generator": ([*AWAITS[0], "(yield $E)"], AWAITS[1]),
}


class Generator:
    def __init__(self, seed, kind="function"):
        self.kind = kind
        self.extra_expressions, self.extra_clauses = KINDS[kind]
        self.random = random.Random(seed)

    def fill(self, forms, depth):
        """In a form, E is an expression, N a name and I an integer."""
        parts = {
            "E": lambda: self.expression(depth - 1),
            "N": lambda: self.random.choice(NAMES),
            "I": lambda: str(self.random.randrange(4)),
        }
        form = self.random.choice(forms).split("$")
        return form[0] + "".join(parts[part[0]]() + part[1:] for part in form[1:])

    def expression(self, depth):
        forms = ["$N", "$I", "t($I)", "risky($I)", "a", "b", "Loud(t())"]
        if depth >= 0 and self.random.random() < 0.04:
            return self.fill(FAILING, depth)
        if depth >= 0 and self.extra_expressions and self.random.random() < 0.25:
            return self.fill(self.extra_expressions, depth)
        if depth > 0:
            forms += [
                *(
                    "($E + $E)",
                    "($E and $E)",
                    "($E or $E)",
                    "($E if $E else $E)",
                    "($E < $E <= $E)",
                ),
                *("t($E, k=$E)", "t(*[$E], **{'z': $E})", "self.m($E, t($E))", "helper($E)"),
                *("len(f'{$N!r:>{$I}}{$N}')", "[$E, $E, 3][$I % 2:][0]", "(lambda: $N)()"),
                *("sum([$N + $I for $N in range($I) if t($N)])", "($N is None)", "(not $E)"),
                *("len({$N: [risky($N) for $N in (1, 2)] for $N in (3, 4)})", "super().m($E)"),
                *("sum([g() for g in [lambda: $N for $N in range($I)]])", "(graph_break() or $E)"),
                "sum($N for $N in range($I))",
            ]
        return self.fill(forms, depth)

    def simple(self, exits):
        if self.random.random() < 0.04:
            return self.fill(FAILING_STATEMENTS, 1)
        forms = ["$N = $E", "$N += $E", "t($E)", "$N, $N = $E, $E", "graph_break()", "t($N, $N)"]
        forms = 3 * forms + ["del $N", "raise", "raise KeyError($E) from None", "assert $E"]
        return self.fill(forms + [f"if $E: {word}" for word in exits] * 2, 2)

    def clauses(self):
        forms = [
            *(["if $E:", "else:"], ["if $E:"], ["for $N in range($I):", "else:"]),
            *(["for $N in [$E, 2]:"], ["while t() and fuel.pop():"], ["try:", "finally:"]),
            *(["try:", "except KeyError as error:", "except NameError:"], ["try:", "except:"]),
            *(["try:", "except Exception:", "else:", "finally:"], ["with Gate($I == 0) as $N:"]),
            *(["with Gate(False), Gate(True):"], ["match [$E, 1]:"]),
        ]
        if sys.version_info >= (3, 11):
            forms.append(["try:", "except* KeyError:", "except* (ValueError, NameError):"])
        return self.random.choice(forms + 2 * self.extra_clauses)

    def compound(self, depth, exits):
        lines = []
        for clause in self.clauses():
            loops = clause.startswith(("for", "while", "async for"))
            inner = [] if "except*" in clause else [*exits, *(["break", "continue"] * loops)]
            lines.append(self.fill([clause], 1))
            if clause.startswith("match"):
                for case in "case [0, $N]:", "case [int($N), *_] if $E:", "case _:":
                    lines += indent([self.fill([case], 1), *indent(self.block(depth - 2, exits))])
            else:
                lines += indent(self.block(depth - 1, inner))
        return lines

    def block(self, depth, exits):
        lines = []
        for _ in range(self.random.randint(1, 2)):
            nests = depth > 0 and self.random.random() < 0.6
            lines += self.compound(depth, exits) if nests else [self.simple(exits)]
        return lines

    def program(self):
        returns = "return" if self.kind == "async generator" else "return $E"
        body = [line for _ in range(2) for line in self.block(3, [returns])]
        end = ["yield a, b"] if "generator" in self.kind else ["return a, b"]
        start = "async def" if self.extra_clauses else "def"
        method = [f"{start} f(self, a, b):", *indent(["c = d = 2", "if a: e = 3", *body, *end])]
        self.extra_expressions, self.extra_clauses = KINDS["function"]
        helper = ["def helper(a):", *indent(["b = c = d = e = 1", *self.helper_body(), "return a"])]
        return "\n".join([PRELUDE, *helper, "class Box(Base):", *indent(method), ""])

    def helper_body(self):
        text = "\n".join(self.block(2, ["return $E"]))
        return (
            text.replace("self.m", "t").replace("super().m", "t").replace("helper", "t").split("\n")
        )


def indent(lines):
    return [f"  {line}" for line in lines]
