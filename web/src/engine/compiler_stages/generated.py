"""The instructions that the code generator made, before the optimiser saw them.

CPython hands them out for its own tests, with indices as operands but without their tables. Names
and variables keep their indices to the end, so the final code has those. Constants do not.
"""

import ast
import dis
import gc
import importlib
import inspect
from collections.abc import Iterator
from types import CodeType
from typing import Any

from .instructions import (
    FILE,
    PYTHON,
    Opcodes,
    Position,
    Step,
    Unavailable,
    successors,
    value_words,
)
from .syntax import folded_tree, span_of

# A class or module gets these cells after those of its own variables, in this order.
LATE_CELLS = ["__class__", "__classdict__", "__conditional_annotations__"]

Raw = list[tuple[int, int | None, int, int, int, int]]


def take_annotations(module: Any) -> list[Any]:
    """The sequence of a module's `__annotate__`, which hangs on a sequence of its own.

    CPython releases the list that holds it twice, which corrupts memory. So it gets one reference
    more, and is emptied in case that is one too many.
    """
    taken = []
    for setup in gc.get_referents(module):
        if type(setup) is type(module):
            ctypes = importlib.import_module("ctypes")
            nested = setup.get_nested()
            ctypes.pythonapi.Py_IncRef(ctypes.py_object(nested))
            taken += nested
            nested.clear()
    return taken


def sequences_of(source: str, opcodes: Opcodes) -> Iterator[Raw]:
    """One for each code object, the module's first."""
    if not any(facts.get("isPseudo") for facts in opcodes.values()):
        raise Unavailable(
            f"{PYTHON} does not hand out its instructions before optimisation here. "
            "3.14 and later do."
        )
    generate = importlib.import_module("_testinternalcapi").compiler_codegen
    module = generate(ast.parse(source, FILE), FILE, 0)[0]
    pending = [*take_annotations(module), module]
    while pending:
        sequence = pending.pop()
        yield sequence.get_instructions()
        pending += reversed(sequence.get_nested())


def position_of(numbers: list[int]) -> Position | None:
    line, end_line, column, end_column = (None if number < 0 else number for number in numbers)
    return None if line is None else (line, end_line, column, end_column)


def plain_steps(raw: Raw, opcodes: Opcodes) -> list[Step]:
    return [
        Step(dis.opname[opcode], opcodes[dis.opname[opcode]], arg, position_of(numbers))
        for opcode, arg, *numbers in raw
    ]


def steps_behind(final: list[Step], sequences: list[list[Step]]) -> list[Step]:
    """The sequence that has most in common with the final code, and least besides."""
    wanted = {(step.position, step.family) for step in final}

    def likeness(steps: list[Step]) -> tuple[int, int]:
        present = {(step.position, step.family) for step in steps if step.position}
        return len(present & wanted), -len(present)

    return max(sequences, key=likeness)


def cells_of(code: CodeType) -> list[str]:
    """As the code generator numbers them."""
    is_function = code.co_flags & inspect.CO_OPTIMIZED
    late = [name for name in LATE_CELLS if name in code.co_cellvars and not is_function]
    return [*sorted(set(code.co_cellvars) - set(late)), *late, *code.co_freevars]


def name_operands(steps: list[Step], code: CodeType) -> None:
    variables = {"local": list(code.co_varnames), "cell": cells_of(code)}
    resolver = vars(dis)["ArgResolver"](names=code.co_names)
    for step in steps:
        kind = step.facts["operand"]
        if step.arg is None or kind == "constant":
            continue
        if kind == "target":
            step.target = step.arg
        elif kind in variables:
            step.name = step.operand = variables[kind][step.arg]
        else:
            value, step.operand = resolver.get_argval_argrepr(dis.opmap[step.op], step.arg, 0)
            step.name = value if kind == "name" else None


def find_handlers(steps: list[Step]) -> set[int]:
    """Gives each step its innermost handler, and returns those that can be reached."""
    reached = set()
    pending: list[tuple[int, tuple[int, ...]]] = [(0, ())]
    while pending:
        index, handlers = pending.pop()
        if index in reached:
            continue
        reached.add(index)
        step = steps[index]
        step.handler = handlers[-1] if handlers else None
        if step.flow == "setup" and step.target is not None:
            pending.append((step.target, handlers))
            handlers += (step.target,)
        elif step.flow == "close":
            handlers = handlers[:-1]
        pending += [(successor, handlers) for successor in successors(steps, index)]
    return reached


def literals_in(source: str) -> dict[Any, str]:
    """By position. An annotation is left out, as it may be compiled to a string."""
    nodes = list(ast.walk(folded_tree(source) or ast.parse(source, FILE)))
    annotations = {id(node.annotation) for node in nodes if isinstance(node, ast.AnnAssign)}
    return {
        span: value_words(node.value)
        for node in nodes
        if isinstance(node, ast.Constant)
        and id(node) not in annotations
        and (span := span_of(node))
    }


def name_constants(steps: list[Step], survivors: dict[int, Step], source: str) -> None:
    """A constant is known by what became of a step that loads it, or else by its literal.

    One that the compiler made for code that never runs stays unknown, and is shown by its index.
    """
    loads = [
        (index, step) for index, step in enumerate(steps) if step.facts["operand"] == "constant"
    ]
    known = {step.arg: survivors[index].operand for index, step in loads if index in survivors}
    literals = literals_in(source)
    for index, step in loads:
        # The first step at a literal's position loads it. Others, as in `with 1:`, may follow.
        if step.position in literals and steps[index - 1].position != step.position:
            known.setdefault(step.arg, literals.pop(step.position))
        # Every sequence ends by returning None.
        elif index == len(steps) - 2 and not step.position:
            known.setdefault(step.arg, "None")
    for _, step in loads:
        step.operand = known.get(step.arg, f"#{step.arg}")
