"""The symbol table: for each name its kind, the reason, and the instructions that use it."""

import ast
import importlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from types import CodeType
from typing import Any

from .instructions import FILE, Opcodes, Step, final_steps, nested_in
from .syntax import Lines, Span, span_of

# `symtable` wraps this module, but has no test for a cell before 3.15.
TABLES: Any = importlib.import_module("_symtable")
KINDS = {
    TABLES.LOCAL: "local",
    TABLES.CELL: "cell",
    TABLES.FREE: "free",
    TABLES.GLOBAL_EXPLICIT: "global",
    TABLES.GLOBAL_IMPLICIT: "global",
}
TYPES = {
    TABLES.TYPE_MODULE: "module",
    TABLES.TYPE_CLASS: "class",
    TABLES.TYPE_FUNCTION: "function",
}
# What the compiler keeps in the cells that it makes itself.
OWN_CELLS = {
    "__class__": "The compiler's own cell, which holds the class for `super()`.",
    "__classdict__": "The compiler's own cell, which holds the class's namespace.",
    "__conditional_annotations__": "The compiler's own set of the annotations that were reached.",
}
ACCESSES = ["load", "store", "delete", "share", "hide"]
MOST_NAMED = 3


@dataclass(eq=False)
class Scope:
    table: Any
    parent: "Scope | None"
    # None where the compiler dropped its code, or never made any.
    code: CodeType | None
    children: list["Scope"] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.type = TYPES.get(self.table.type, "annotation scope")
        self.name: str = self.code.co_name if self.code else self.table.name
        self.flags: dict[str, int] = self.table.symbols

    def kind_of(self, name: str) -> str | None:
        return KINDS.get(self.flags.get(name, 0) >> TABLES.SCOPE_OFF & TABLES.SCOPE_MASK)

    def has(self, name: str, flag: int) -> bool:
        return bool(self.flags[name] & flag)


# ---- Which code each scope became ----


def may_be_code_of(table: Any, code: CodeType) -> bool:
    names = (table.name, f"<{table.name}>", f"<generic parameters of {table.name}>")
    # A decorator moves the code's first line up, and a type parameter's scope has its own line.
    return code.co_name in names and code.co_firstlineno <= table.lineno


def take_code(table: Any, candidates: list[CodeType]) -> CodeType | None:
    """Several lambdas can share a line, so their variables must agree too."""

    def fit(code: CodeType) -> tuple[int, int]:
        variables = {*code.co_varnames, *code.co_cellvars, *code.co_freevars}
        used = variables | (set(code.co_names) & set(table.symbols))
        return code.co_firstlineno, -len(used ^ set(table.symbols))

    code = max((one for one in candidates if may_be_code_of(table, one)), key=fit, default=None)
    if code:
        candidates[:] = [one for one in candidates if one is not code]
    return code


def add_children(scope: Scope, lines: Lines | None = None) -> None:
    by_name = defaultdict(list)
    for code in nested_in(scope.code) if scope.code else []:
        by_name[code.co_name.removeprefix("<generic parameters of ").strip("<>")].append(code)
    tables = sorted(scope.table.children, key=lambda table: table.lineno)
    for table in tables:
        child = Scope(table, scope, take_code(table, by_name[table.name.strip("<>")]))
        is_empty = child.type == "annotation scope" and not child.code
        if not is_empty and (not lines or table.lineno in lines):
            scope.children.append(child)
            add_children(child)


# ---- Why ----


def listed(words: list[str]) -> str:
    if len(words) > MOST_NAMED:
        words = [*words[:MOST_NAMED], "others"]
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def binding_words(scope: Scope, name: str, uses: list[Step]) -> str:
    if scope.has(name, TABLES.DEF_PARAM):
        return "It is a parameter"
    if scope.has(name, getattr(TABLES, "DEF_TYPE_PARAM", 0)):
        return "It is a type parameter"
    verb = "imported" if scope.has(name, TABLES.DEF_IMPORT) else "assigned"
    for access, words in (("store", verb), ("delete", "deleted")):
        steps = [step for step in uses if step.facts["access"] == access]
        lines = [step.position[0] or 0 for step in steps if step.position]
        if lines:
            return f"It is {words} on line {min(lines)}"
    if scope.has(name, TABLES.DEF_ANNOT):
        return "It is annotated here"
    return f"It is {verb} here, in code that never runs"


def sharers_words(scope: Scope, name: str) -> str:
    sharers = [child for child in scope.children if child.code and name in child.code.co_freevars]
    names = list(dict.fromkeys(f"`{child.name}`" for child in sharers))
    if not names:
        return "a scope inside it uses it"
    return f"{listed(names)} {'uses' if len(names) == 1 else 'use'} it from inside"


def owner_of(scope: Scope, name: str) -> Scope | None:
    """A class's own names are out of sight from inside it."""
    outer = scope.parent
    while outer and (outer.type == "class" or outer.kind_of(name) not in ("cell", "local")):
        outer = outer.parent
    return outer


def why_free(scope: Scope, name: str) -> str:
    owner = owner_of(scope, name)
    home = f"`{owner.name}`" if owner else "an outer function"
    if scope.has(name, TABLES.DEF_NONLOCAL):
        return f"`nonlocal` says that it belongs to {home}."
    if scope.has(name, TABLES.USE):
        return f"It is only read here, and it belongs to {home}."
    return f"It belongs to {home}, and is passed on: {sharers_words(scope, name)}."


def why_global(scope: Scope, name: str) -> str:
    if scope.type == "module" and scope.has(name, TABLES.DEF_GLOBAL):
        return "A `global` statement names it, or a comprehension's `:=` assigns it."
    if scope.has(name, TABLES.DEF_GLOBAL):
        return "It is declared `global`."
    if scope.type == "module":
        return "The module never assigns it, so it is a builtin or comes from elsewhere."
    outer = scope.parent
    if outer and outer.type == "class" and outer.kind_of(name) == "local":
        if scope.type == "function":
            return f"`{outer.name}` assigns it, but a function cannot see its class's names."
        return f"It is looked up in `{outer.name}` first, and then among the globals."
    return "No function here or around binds it."


def why_bound(scope: Scope, name: str, uses: list[Step]) -> str:
    binding = binding_words(scope, name, uses)
    if scope.kind_of(name) == "cell":
        return f"{binding}, and {sharers_words(scope, name)}."
    if scope.type == "module":
        return f"{binding}. A module's locals are its globals."
    if scope.type == "class":
        return f"{binding}, in the class's namespace."
    return f"{binding}."


def why(scope: Scope, name: str, uses: list[Step]) -> str:
    kind = scope.kind_of(name)
    if name.startswith("."):
        return "The compiler's own variable."
    if name in OWN_CELLS and kind != "global" and not scope.has(name, TABLES.DEF_BOUND):
        return OWN_CELLS[name]
    if kind == "free":
        words = why_free(scope, name)
    elif kind == "global":
        words = why_global(scope, name)
    else:
        words = why_bound(scope, name, uses)
    if any(step.facts["access"] == "hide" for step in uses):
        words += " A comprehension binds it only while it runs, as that is inlined here."
    return words


# ---- Where ----

Mentions = dict[tuple[str, int], list[Span]]


def mentions_in(tree: ast.AST, kind: type[ast.AST], attribute: str) -> Mentions:
    """By name and line."""
    found: Mentions = defaultdict(list)
    for node in ast.walk(tree):
        if isinstance(node, kind) and (span := span_of(node)):
            found[getattr(node, attribute), span[0]].append(span)
    return found


def spans_of(name: str, uses: list[Step], names: Mentions) -> list[Span]:
    """Where an instruction has no columns, each mention on its line stands for it."""
    spans: list[Span] = []
    for line, end_line, column, end_column in {step.position for step in uses if step.position}:
        on_line = names.get((name, line or 0), [])
        if line is None or end_line is None or column is None or end_column is None:
            spans += on_line
        elif (line, end_line, column, end_column) in on_line:
            spans.append((line, end_line, column, end_column))
    return sorted(set(spans))


def uses_by_name(code: CodeType | None, opcodes: Opcodes) -> dict[str, list[Step]]:
    uses = defaultdict(list)
    steps = final_steps(code, opcodes) if code else []
    for index, step in enumerate(steps):
        # The second half of a fused instruction is on the line of the first.
        before = steps[index - 1].position
        if step.fused and not step.position and before:
            step.position = (before[0], before[0], None, None)
        if step.name and step.facts["access"]:
            uses[step.name].append(step)
    return uses


def instructions_of(uses: list[Step], kind: str | None) -> list[dict[str, Any]]:
    """Each opcode once for each thing that it does to the name, with its offsets."""
    is_in_cell = kind in ("cell", "free") and all(step.facts["access"] != "hide" for step in uses)
    offsets = defaultdict(set)
    for step in uses:
        # Loading the slot of a cell gives the cell itself, for a closure.
        is_of_slot = is_in_cell and step.facts["operand"] == "local"
        access = "share" if is_of_slot else step.facts["access"]
        offsets[access, step.fused or step.op].add(step.offset)
    return [
        {"access": access, "op": op, "offsets": sorted(offsets[access, op])}
        for access, op in sorted(offsets, key=lambda key: ACCESSES.index(key[0]))
    ]


def scope_rows(
    source: str, tree: ast.AST, lines: Lines | None, codes: list[CodeType], opcodes: Opcodes
) -> Iterator[dict[str, Any]]:
    """A row for each scope, followed by one for each of its names."""
    ids = {id(code): number for number, code in enumerate(codes)}
    names, parameters = mentions_in(tree, ast.Name, "id"), mentions_in(tree, ast.arg, "arg")
    module = Scope(TABLES.symtable(source, FILE, "exec"), None, codes[0])
    add_children(module, lines)
    pending = [(module, 0)]
    while pending:
        scope, depth = pending.pop()
        pending += [(child, depth + 1) for child in reversed(scope.children)]
        shared = {"id": ids.get(id(scope.code)), "depth": depth, "line": scope.table.lineno or 1}
        yield {**shared, "scope": scope.name, "type": scope.type}
        uses = uses_by_name(scope.code, opcodes)
        for name, flags in scope.flags.items():
            spans = spans_of(name, uses[name], names)
            if flags & TABLES.DEF_PARAM:
                spans = parameters.get((name, scope.table.lineno), [])[:1] + spans
            yield {
                **shared,
                "name": name,
                "kind": scope.kind_of(name),
                "why": why(scope, name, uses[name]),
                "instructions": instructions_of(uses[name], scope.kind_of(name)),
                "spans": spans,
            }
