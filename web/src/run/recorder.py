"""Takes what the core's probes hand over, and shows values without running the program's code."""

import inspect
import itertools
import json
import sys
import types
from collections.abc import Callable, Iterable
from typing import Any

RECORDER = "<opsplit recorder>"  # the constant that the probes store into
MOST_STEPS = 20_000
MOST_FRAMES = 100
# A run that is stopped cannot send what it has held back, so the first steps go one by one.
SENT_SINGLY = 500
STEPS_IN_MESSAGE = 100
MOST_ITEMS = 40
MOST_CHARACTERS = 200

BRACKETS: dict[type, tuple[str, str]] = {
    tuple: ("(", ")"),
    list: ("[", "]"),
    set: ("{", "}"),
    frozenset: ("{", "}"),
}
# Types are told apart by identity, as even comparing two can run a metaclass's code.
PLAIN = set(map(id, (float, complex, bool, range, type(None), type(...), type(NotImplemented))))
NAMED = set(map(id, (types.FunctionType, types.BuiltinFunctionType, types.MethodDescriptorType)))
CONTAINERS = set(map(id, BRACKETS))
name_of_class: Callable[[type], str] = vars(type)["__name__"].__get__
members_of_class: Callable[[type], Any] = vars(type)["__dict__"].__get__


def listed(texts: Iterable[str], count: int) -> str:
    rest = [f"… {count - MOST_ITEMS} more"] if count > MOST_ITEMS else []
    return ", ".join([*itertools.islice(texts, MOST_ITEMS), *rest])


def show_container(value: Any, depth: int) -> str:
    kind = type(value)
    if not value:
        return repr(value)
    opening, closing = BRACKETS.get(kind, ("{", "}"))
    if depth < 0:
        return f"{opening}…{closing}"
    if kind is dict:
        texts = (f"{show(key, depth)}: {show(item, depth)}" for key, item in value.items())
    else:
        texts = (show(item, depth) for item in value)
    comma = "," if kind is tuple and len(value) == 1 else ""
    return opening + listed(texts, len(value)) + comma + closing


def show_field(value: object, name: str, depth: int) -> str:
    field = inspect.getattr_static(value, name, None)
    try:
        is_slot = type(field) is types.MemberDescriptorType
        return f"{name}={show(field.__get__(value) if is_slot else field, depth)}"
    except AttributeError:
        return f"{name} unset"


def show_object(value: Any, depth: int) -> str:
    kind = type(value)
    name = name_of_class(kind)
    fields = members_of_class(kind).get("__dataclass_fields__")
    if type(fields) is dict and depth >= 0:
        return f"{name}({listed((show_field(value, one, depth) for one in fields), len(fields))})"
    if issubclass(kind, BaseException) and depth >= 0:
        arguments = vars(BaseException)["args"].__get__(value)
        return f"{name}({listed((show(one, depth) for one in arguments), len(arguments))})"
    if issubclass(kind, type):
        return f"<class {name_of_class(value)}>"
    if kind is types.CodeType:
        return f"<code {value.co_name}>"
    if kind is types.MethodType:
        return f"<bound {show(value.__func__, depth).strip('<>')}>"
    return f"<function {value.__name__}>" if id(kind) in NAMED else f"<{name}>"


def show(value: Any, depth: int = 2) -> str:
    kind = type(value)
    if kind is int:
        return repr(value) if value.bit_length() < 600 else f"<int of {value.bit_length()} bits>"
    if kind is str or kind is bytes:
        return repr(value[:MOST_CHARACTERS]) + ("…" if len(value) > MOST_CHARACTERS else "")
    if id(kind) in PLAIN:
        return repr(value)
    if kind is dict or id(kind) in CONTAINERS:
        return show_container(value, depth - 1)[:2000]
    return show_object(value, depth - 1)


class Recorder:
    """`cells` says, for each site, which of its values are cells, whose contents are shown."""

    def __init__(self, cells: list[list[int]], host: Any) -> None:
        self.cells = cells
        self.host = host
        self.counts = [0] * len(cells)
        self.numbers: dict[int, int] = {}
        self.pending: list[dict[str, Any]] = []
        self.steps = 0
        self.printed = 0

    def put_into(self, code: types.CodeType) -> types.CodeType:
        constants = [
            self if type(one) is str and one == RECORDER else one for one in code.co_consts
        ]
        inner = [self.put_into(one) if type(one) is types.CodeType else one for one in constants]
        return code.replace(co_consts=tuple(inner))

    def frames(self) -> list[int]:
        """The program's own, from the innermost."""
        found: list[int] = []
        frame: types.FrameType | None = sys._getframe(2)
        while frame and len(found) < MOST_FRAMES:
            if id(frame.f_code) in self.numbers:
                found.append(self.numbers[id(frame.f_code)])
            frame = frame.f_back
        return found

    def show_value(self, value: Any, is_cell: bool) -> str | None:
        """None for a variable that is unbound."""
        try:
            value = value.cell_contents if is_cell and type(value) is types.CellType else value
        except ValueError:
            return None
        return None if value is self else show(value)

    def __setitem__(self, site: int, values: tuple[Any, ...] | None) -> None:
        self.counts[site] += 1
        if values is None or self.steps >= MOST_STEPS:
            return
        cells = self.cells[site]
        handled = sys.exc_info()[1]
        step = {
            "site": site,
            "frames": self.frames(),
            "values": [self.show_value(one, nth in cells) for nth, one in enumerate(values)],
            "handling": None if handled is None else show(handled),
            "printed": self.printed,
        }
        self.pending.append(step)
        self.steps += 1
        if self.steps < SENT_SINGLY or self.steps % STEPS_IN_MESSAGE == 0:
            self.flush()

    def flush(self) -> None:
        self.host.record(json.dumps(self.pending))
        self.pending.clear()
