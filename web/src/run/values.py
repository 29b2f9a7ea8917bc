"""Shows the program's values as text, without running any of the program's code.

So a value is read only through the descriptors and methods of its built-in base class.
"""

import array
import collections
import inspect
import itertools
import sys
import types
from collections.abc import Callable, Iterable
from typing import Any

MOST_ITEMS = 40
MOST_CHARACTERS = 200
MOST_TEXT = 2000

# Types are told apart by identity, as even comparing two can run a metaclass's code.
PLAIN = set(map(id, (float, complex, bool, range, type(None), type(...), type(NotImplemented))))
NAMED = set(map(id, (types.FunctionType, types.BuiltinFunctionType, types.MethodDescriptorType)))
ITERABLES: list[Iterable[object]] = [[], (), "", range(0), {}, {}.values(), {}.items(), set()]
# A loop has one on the stack at every step, and there is nothing to see in it.
ITERATORS = {id(type(iter(one))) for one in ITERABLES} | {id(enumerate), id(zip)}
VIEWS = set(map(id, (type({}.keys()), type({}.values()), type({}.items()))))
# Their own repr reads only numbers, so it is safe. They are looked up once the program has them.
SELF_SHOWING = {
    "fractions": ["Fraction"],
    "decimal": ["Decimal"],
    "datetime": ["date", "timedelta"],
    "re": ["Pattern"],
}
BRACKETS: list[tuple[Any, str]] = [
    (tuple, "()"),
    (list, "[]"),
    (set, "{}"),
    (frozenset, "{}"),
    (collections.deque, "[]"),
    (array.array, "[]"),
    (collections.OrderedDict, "{}"),
    (dict, "{}"),
]
HAVE_LITERALS = set(map(id, (tuple, list, set, dict, int, str, bytes)))

name_of_class: Callable[[type], str] = vars(type)["__name__"].__get__
members_of_class: Callable[[type], Any] = vars(type)["__dict__"].__get__
ancestors_of_class: Callable[[type], tuple[type, ...]] = vars(type)["__mro__"].__get__


def inherited(kind: type, name: str) -> Any:
    members = (members_of_class(one) for one in ancestors_of_class(kind))
    return next((one[name] for one in members if name in one), None)


def listed(texts: Iterable[str], count: int) -> str:
    rest = [f"… {count - MOST_ITEMS} more"] if count > MOST_ITEMS else []
    return ", ".join([*itertools.islice(texts, MOST_ITEMS), *rest])


def named_unless_literal(kind: type, text: str) -> str:
    return text if id(kind) in HAVE_LITERALS else f"{name_of_class(kind)}({text})"


def show_items(value: Any, base: Any, depth: int) -> str:
    count = base.__len__(value)
    if depth < 0:
        return "…"
    if base is collections.OrderedDict:
        # Its own order needs the keys' hashes, which only some keys give without running code.
        has_plain_keys = all(type(key) is str or type(key) is int for key in dict.keys(value))
        keys = base.__iter__(value) if has_plain_keys else None
        pairs = ((key, dict.get(value, key)) for key in keys) if keys else dict.items(value)
    elif base is dict:
        pairs = dict.items(value)
    else:
        items = listed((show(item, depth) for item in base.__iter__(value)), count)
        return f"{items}," if base is tuple and count == 1 else items
    return listed((f"{show(key, depth)}: {show(item, depth)}" for key, item in pairs), count)


def show_container(value: Any, base: Any, brackets: str, depth: int) -> str:
    kind = type(value)
    fields = inherited(kind, "_fields") if base is tuple else None
    if type(fields) is tuple and all(type(one) is str for one in fields) and depth >= 0:
        items = zip(fields, tuple.__iter__(value), strict=False)
        texts = (f"{field}={show(item, depth)}" for field, item in items)
        return f"{name_of_class(kind)}({listed(texts, len(fields))})"
    if base.__len__(value):
        return named_unless_literal(
            kind, brackets[0] + show_items(value, base, depth) + brackets[1]
        )
    has_empty_literal = id(kind) in HAVE_LITERALS and kind is not set
    return brackets if has_empty_literal else f"{name_of_class(kind)}()"


def show_field(value: object, name: str, depth: int) -> str:
    field = inspect.getattr_static(value, name, None)
    try:
        is_slot = type(field) is types.MemberDescriptorType
        return f"{name}={show(field.__get__(value) if is_slot else field, depth)}"
    except AttributeError:
        return f"{name} unset"


def is_self_showing(kind: type) -> bool:
    for module, names in SELF_SHOWING.items():
        loaded = sys.modules.get(module)
        members = vars(loaded) if type(loaded) is types.ModuleType else {}
        if any(members.get(name) is kind for name in names):
            return True
    return False


def show_scalar(value: Any) -> str | None:
    """A number, a text or bytes, also of a subclass. None for anything else."""
    kind = type(value)
    if issubclass(kind, int):
        bits = int.bit_length(value)
        text = int.__repr__(value) if bits < 600 else f"<int of {bits} bits>"
        return named_unless_literal(kind, text)
    if issubclass(kind, float):
        return named_unless_literal(kind, float.__repr__(value))
    bases: tuple[Any, ...] = (str, bytes, bytearray)
    for base in bases:
        if issubclass(kind, base):
            start = base.__getitem__(value, slice(MOST_CHARACTERS))
            text = repr(bytes(start) if base is bytearray else start)
            cut = "…" if base.__len__(value) > MOST_CHARACTERS else ""
            return named_unless_literal(kind, text + cut)
    return None


def show_callable(value: Any, depth: int) -> str | None:
    """A class, a function, a method or code. None for anything else."""
    kind = type(value)
    if issubclass(kind, type):
        return f"<class {name_of_class(value)}>"
    if kind is types.CodeType:
        return f"<code {value.co_name}>"
    if kind is types.GeneratorType or kind is types.CoroutineType:
        return f"<{name_of_class(kind)} {value.__name__}>"
    if kind is types.MethodType:
        return f"<bound {show(value.__func__, depth).strip('<>')}>"
    return f"<function {value.__name__}>" if id(kind) in NAMED else None


def show_object(value: Any, depth: int) -> str | None:
    """An object with parts worth seeing. None for anything else."""
    kind = type(value)
    name = name_of_class(kind)
    fields = inherited(kind, "__dataclass_fields__")
    if type(fields) is dict:
        return f"{name}({listed((show_field(value, one, depth) for one in fields), len(fields))})"
    if issubclass(kind, BaseException):
        parts = vars(BaseException)["args"].__get__(value)
    elif kind is slice:
        parts = (value.start, value.stop, value.step)
    elif id(kind) in VIEWS:
        return f"{name}([{listed((show(one, depth) for one in value), len(value))}])"
    elif kind is types.SimpleNamespace:
        return f"namespace({show(vars(value), depth + 1)})"
    else:
        return None
    return f"{name}({listed((show(one, depth) for one in parts), len(parts))})"


def show_enum_member(value: Any) -> str | None:
    kind = type(value)
    members = members_of_class(kind).get("_member_map_")
    if type(members) is not dict:
        return None
    names = (name for name, member in members.items() if member is value and type(name) is str)
    return next((f"{name_of_class(kind)}.{name}" for name in names), None)


def show(value: Any, depth: int = 2) -> str:
    kind = type(value)
    if id(kind) in PLAIN or (kind is int and value.bit_length() < 64):
        return repr(value)
    if id(kind) in ITERATORS:
        return f"<{name_of_class(kind)}>"
    text = show_enum_member(value) or show_scalar(value) or show_callable(value, depth - 1)
    if text:
        return text
    for base, brackets in BRACKETS:
        if issubclass(kind, base):
            return show_container(value, base, brackets, depth - 1)[:MOST_TEXT]
    if is_self_showing(kind):
        return show_library_value(value)
    text = show_object(value, depth - 1) if depth > 0 else None
    return text or f"<{name_of_class(kind)}>"


def show_library_value(value: Any) -> str:
    try:
        return repr(value)[:MOST_CHARACTERS]
    except (AttributeError, ValueError):  # it is half made, or has too many digits
        return f"<{name_of_class(type(value))}>"
