"""Live code objects as the .pyc that the core reads, and back.

TorchDynamo's code holds constants that marshal refuses, such as a dtype, or would copy, such as a
globals dict. Each travels as an opaque constant: the list ["opsplit.opaque", number, text].
"""

import importlib.util
import marshal
import operator
import reprlib
from collections.abc import Callable
from types import CodeType, EllipsisType, NoneType
from typing import Any

OPAQUE = "opsplit.opaque"
HEADER = importlib.util.MAGIC_NUMBER + bytes(12)
SCALARS = (NoneType, EllipsisType, bool, int, float, complex, str, bytes)

# Short, so that a constant does not copy all of a program's data into a page.
brief = reprlib.Repr()
brief.maxlevel = 2
brief.maxlist = brief.maxtuple = 16
brief.maxstring = 40
brief.maxother = 160


def text_of(constant: object) -> str:
    """Globals may hold secrets, and people post their pages, so those are only named."""
    if isinstance(constant, dict) and "__builtins__" in constant:
        return f"<globals of {constant.get('__name__', 'a module')}>"
    return " ".join(brief.repr(constant).split())


def survives_marshal(value: Any) -> bool:
    """Exact types alone: marshal would write a bytearray or a NumPy array as bytes."""
    if type(value) in (tuple, frozenset):
        return all(map(survives_marshal, value))
    if type(value) is slice and marshal.version >= 5:
        return survives_marshal((value.start, value.stop, value.step))
    return type(value) in SCALARS


def map_constants(value: Any, change: Callable[[Any], Any], done: dict[int, Any]) -> Any:
    """Changes each constant in code and tuples. `done` keeps shared what was shared.

    Code in which nothing changes stays the same object, as replace() works some fields out anew.
    """
    if id(value) in done:
        return done[id(value)]
    result: Any
    if type(value) is CodeType:
        constants = map_constants(value.co_consts, change, done)
        result = value if constants is value.co_consts else value.replace(co_consts=constants)
    elif type(value) is tuple:
        items = tuple([map_constants(item, change, done) for item in value])
        result = value if all(map(operator.is_, items, value)) else items
    else:
        result = change(value)
    done[id(value)] = result
    return result


class Marshaller:
    """Remembers the live object behind each opaque constant that it has written."""

    def __init__(self) -> None:
        self.live: list[object] = []
        self.numbers: dict[int, int] = {}

    def dump(self, code: CodeType) -> bytes:
        return HEADER + marshal.dumps(map_constants(code, self.hide, {}))

    def load(self, pyc: bytes) -> CodeType:
        code: CodeType = marshal.loads(pyc[len(HEADER) :])
        if self.live:
            code = map_constants(code, self.reveal, {})
        return code

    def hide(self, constant: object) -> object:
        if survives_marshal(constant):
            return constant
        number = self.numbers.setdefault(id(constant), len(self.live))
        if number == len(self.live):
            self.live.append(constant)
        return [OPAQUE, number, text_of(constant)]

    def reveal(self, constant: object) -> object:
        return self.live[constant[1]] if isinstance(constant, list) else constant


def pyc_of(code: CodeType) -> bytes:
    return Marshaller().dump(code)
