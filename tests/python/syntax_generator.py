"""Random expressions, assignments and patterns, for text that is compiled and not run."""

import random
import re

NAME = re.compile(r"\bn\d+")
ATOMS = ["a", "b", "c", "g", "1", "'s'", "None", "g()", "a.x"]
EXPRESSIONS = [
    *("($E + $E)", "(-$E)", "($E ** $E)", "($E < $E)", "($E < $E <= $E)", "(a is $E)", "(a in $E)"),
    *(
        "g($E, k=$E)",
        "g(*$E, $E, **$E)",
        "a.m($E)",
        "a[$E]",
        "a[$E:$E]",
        "a[$E, ::$E]",
        "g(y := $E)",
    ),
    *("[$E, *$E]", "($E, $E)", "{$E: $E, **$E}", "{$E, $E}", "f'{a!r:{b}}{c}'", "(lambda: $E)"),
    *("(lambda d=$E: d)", "[$E for i in a if $C]", "{i: $E for i in b for j in i}"),
    *("g($E for i in c)", "($N and $E)", "($N or $E)", "($E if $C else $E)"),
]
CONDITIONS = ["$N", "$N", "(not $C)", "($C and $C)", "($C or $C)", "(a < $E)", "(a is None)"]
TARGETS = ["a", "b", "z", "a.x", "b[$E]", "c[1:$E]"]
STATEMENTS = [
    *("$T = $E", "a.x = $T = $E", "$T += $E", "$T, *$T = g($E)", "a.x, $T = $E, $E", "g($E)"),
    *("del $T", "assert $C, g()", "if $C: g()", "for $T in g($E): g()"),
    "def h(d=$E, *, e=$E): return a",
]
KEYS = ["'k'", "a.b", "2"]
VALUES = ["0", "-1.5", "'s'", "None", "True", "a.b", "a.b.c", "1 + 2j"]


class SyntaxGenerator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.names = 0

    def fill(self, forms, depth):
        """In a form, E is an expression, C a condition, T a target, and N no constant."""
        parts = {
            "E": lambda: self.fill(EXPRESSIONS if depth > 0 else ATOMS, depth - 1),
            "C": lambda: self.fill(CONDITIONS if depth > 0 else ["$N"], depth - 1),
            "T": lambda: self.fill(TARGETS, depth - 1),
            "N": lambda: self.random.choice(["a", "b", "g()", "a.x"]),
        }
        first, *rest = self.random.choice(forms).split("$")
        return first + "".join(parts[part[0]]() + part[1:] for part in rest)

    def statement(self):
        return self.fill(STATEMENTS, 2)

    def name(self):
        self.names += 1
        return f"n{self.names}"

    def items(self, depth):
        return [self.pattern(depth - 1) for _ in range(self.random.randrange(4))]

    def sequence(self, depth):
        items = self.items(depth)
        if self.random.random() < 0.5:
            star = self.random.choice(["*_", f"*{self.name()}"])
            items.insert(self.random.randint(0, len(items)), star)
        return f"[{', '.join(items)}]"

    def mapping(self, depth):
        pairs = [f"{KEYS[nth]}: {item}" for nth, item in enumerate(self.items(depth))]
        rest = [f"**{self.name()}"] * (self.random.random() < 0.3)
        return f"{{{', '.join(pairs + rest)}}}"

    def instance(self, depth):
        items = self.items(depth)
        named = self.random.randint(0, len(items))
        items[named:] = [f"k{nth}={item}" for nth, item in enumerate(items[named:])]
        return f"{self.random.choice(['K', 'a.K'])}({', '.join(items)})"

    def alternatives(self, depth):
        """They must capture the same names, so each is made from the same count, until they do."""
        start, found = self.names, []
        first, end = self.refutable(depth - 1, nests=False), self.names
        for _ in range(8):
            self.names = start
            other = self.refutable(depth - 1, nests=False)
            if set(NAME.findall(other)) == set(NAME.findall(first)):
                found.append(other)
        self.names = end
        return f"({' | '.join([first, *found[:2]])})"

    def refutable(self, depth, nests=True):
        if depth <= 0 or self.random.random() < 0.2:
            return self.random.choice(VALUES)
        makers = [self.sequence, self.mapping, self.instance, *[self.alternatives] * nests]
        pattern = self.random.choice(makers)(depth)
        is_named = nests and self.random.random() < 0.15
        return f"({pattern} as {self.name()})" if is_named else pattern

    def pattern(self, depth):
        roll = self.random.random()
        if roll < 0.4:
            return "_" if roll < 0.15 else self.name()
        return self.refutable(depth)

    def match(self):
        lines = ["match g():"]
        for nth in range(self.random.randint(1, 4)):
            guard = f" if {self.fill(CONDITIONS, 1)}" * (self.random.random() < 0.3)
            body = self.random.choice([f"g({nth})", f"return g({nth})"])
            lines.append(f"    case {self.refutable(3)}{guard}: {body}")
        if self.random.random() < 0.4:
            lines.append(f"    case {self.random.choice(['_', 'last'])}: g(9)")
        return "\n".join(lines)
