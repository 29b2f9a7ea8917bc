"""Instructions in one form, whether the code generator made them or they are final."""

import dis
import sys
from dataclasses import dataclass, replace
from types import CodeType
from typing import Any

FILE = "<source>"
PYTHON = "Python {}.{}".format(*sys.version_info)
LONGEST_VALUE = 80

Opcodes = dict[str, dict[str, Any]]
# Line, end line, column and end column. Columns count UTF-8 bytes.
Position = tuple[int | None, int | None, int | None, int | None]


class Unavailable(Exception):
    """This version does not give the stage. The message is for the reader."""


@dataclass(eq=False)
class Step:
    op: str
    facts: dict[str, Any]
    arg: int | None
    position: Position | None
    # Of a final instruction. The two halves of a fused one share it.
    offset: int = -1
    # The name of the variable, attribute or module that it uses.
    name: str | None = None
    operand: str = ""
    # Both are indices of other steps.
    target: int | None = None
    handler: int | None = None
    # For a half: the instruction that it is a half of.
    fused: str | None = None

    @property
    def family(self) -> str:
        return self.facts["family"] or self.op

    @property
    def flow(self) -> str:
        return str(self.facts["flow"])

    @property
    def can_fold(self) -> bool:
        return bool(self.facts.get("canFold"))


def nested_in(code: CodeType) -> list[CodeType]:
    return [constant for constant in code.co_consts if isinstance(constant, CodeType)]


def value_words(value: object) -> str:
    words = f"<code {value.co_name}>" if isinstance(value, CodeType) else repr(value)
    return words if len(words) <= LONGEST_VALUE else words[: LONGEST_VALUE - 1] + "…"


def successors(steps: list[Step], index: int) -> list[int]:
    """Where control goes without an exception: the next step, then the target."""
    step = steps[index]
    found = []
    if step.flow not in ("jump", "end") and index + 1 < len(steps):
        found.append(index + 1)
    if step.flow in ("jump", "branch") and step.target is not None:
        found.append(step.target)
    return found


def positions_in(code: CodeType) -> list[Position]:
    """One for each code unit. Python 3.10 has only lines."""
    if hasattr(code, "co_positions"):
        return list(code.co_positions())
    return [
        (line, line, None, None)
        for start, end, line in code.co_lines()
        for _ in range(start, end, 2)
    ]


def operand_of(instruction: dis.Instruction, facts: dict[str, Any]) -> str:
    is_value = facts["operand"] == "constant" or not instruction.argrepr
    if facts["family"] == "constant" and is_value:
        return value_words(instruction.argval)
    return instruction.argrepr


def steps_of(instruction: dis.Instruction, position: Position, opcodes: Opcodes) -> list[Step]:
    """A fused instruction gives two. It has the position of the first alone."""
    facts = opcodes[instruction.opname]
    placed = None if position[0] is None else position
    step = Step(instruction.opname, facts, instruction.arg, placed, instruction.offset)
    step.operand = operand_of(instruction, facts)
    if "halves" in facts:
        first, second = (
            replace(step, op=op, facts=opcodes[op], name=name, fused=step.op)
            for op, name in zip(facts["halves"], instruction.argval, strict=True)
        )
        second.position = None
        return [first, second]
    if facts["operand"] in ("name", "local", "cell"):
        step.name = instruction.argval
    if facts["operand"] == "target":
        step.target = instruction.argval
    return [step]


def final_steps(code: CodeType, opcodes: Opcodes) -> list[Step]:
    positions = positions_in(code)
    steps: list[Step] = []
    index_at = {}
    for instruction in dis.get_instructions(code):
        index_at[instruction.offset] = len(steps)
        if not opcodes[instruction.opname]["isPrefix"]:
            steps += steps_of(instruction, positions[instruction.offset // 2], opcodes)
    handler_at = {
        offset: index_at[entry.target]
        for entry in getattr(dis.Bytecode(code), "exception_entries", [])
        for offset in range(entry.start, entry.end, 2)
    }
    for step in steps:
        step.handler = handler_at.get(step.offset)
        if step.target is not None:
            step.target = index_at[step.target]
    return steps
