"""Seeded programs that nest every construct that a split must survive."""

import random
import sys

PRELUDE = """
import sys
def t(*args, **named):
    trail.append((args, sorted(named.items()), repr(sys.exc_info()[1])))
    return len(trail) % 5
def risky(n):
    if t(n) == 0:
        raise (KeyError, ValueError, TypeError)[len(trail) % 3](n)
    return n
class Gate:
    def __init__(self, swallows): self.swallows = swallows
    def __enter__(self): return t("enter")
    def __exit__(self, kind, error, traceback):
        t("exit", kind)
        return self.swallows
class Base:
    def m(self, *args, **named): return t("base", *args, **named)
"""
NAMES = "abcde"


class Generator:
    def __init__(self, seed):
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
        forms = ["$N", "$I", "t($I)", "risky($I)", "a", "b"]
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
        return self.random.choice(forms)

    def compound(self, depth, exits):
        lines = []
        for clause in self.clauses():
            loops = clause.startswith(("for", "while"))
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
        body = [line for _ in range(2) for line in self.block(3, ["return $E"])]
        helper = ["def helper(a):", *indent(["b = c = d = e = 1", *self.helper_body(), "return a"])]
        method = ["def f(self, a, b):", *indent(["c = d = 2", "if a: e = 3", *body, "return a, b"])]
        return "\n".join([PRELUDE, *helper, "class Box(Base):", *indent(method), ""])

    def helper_body(self):
        text = "\n".join(self.block(2, ["return $E"]))
        return (
            text.replace("self.m", "t").replace("super().m", "t").replace("helper", "t").split("\n")
        )


def indent(lines):
    return [f"  {line}" for line in lines]
