"""Compiles decompiled text, and puts it in the place of the code that it came from."""

import __future__

import inspect
import textwrap
import types
import warnings

from bridge import dump, report
from support import walk


def entries_of(code):
    """By the identity of each code object."""
    entries = report("decompile", dump(code))["functions"]
    return {id(inner): entry for inner, entry in zip(walk(code), entries, strict=True)}


def is_function(code):
    return bool(code.co_flags & inspect.CO_OPTIMIZED)


def compiled_text(entry, code):
    """In a function that has the free variables, as the manual says."""
    text = textwrap.indent(entry["text"], " ", lambda _: True)
    source = f"def enclosing({', '.join(code.co_freevars)}):\n{text}"
    name = entry["text"].split("(")[0].split()[-1]
    if name not in code.co_freevars:
        source = source.replace(":\n", f":\n global {name}\n", 1)
    flags = code.co_flags & __future__.annotations.compiler_flag
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        module = compile(source, code.co_filename, "exec", flags, dont_inherit=True)
    made = next(one for one in list(walk(module))[1].co_consts if isinstance(one, types.CodeType))
    assert sorted(made.co_freevars) == sorted(code.co_freevars), entry["text"]
    names = {"co_qualname": code.co_qualname} if hasattr(code, "co_qualname") else {}
    return made.replace(co_name=code.co_name, **names)


def recompiled(code, entries=None):
    """With every exact function replaced by its compiled text."""
    entries = entries or entries_of(code)
    if is_function(code) and entries[id(code)]["exact"]:
        made = compiled_text(entries[id(code)], code)
        if made.co_freevars == code.co_freevars:
            return made
    constants = [
        recompiled(one, entries) if isinstance(one, types.CodeType) else one
        for one in code.co_consts
    ]
    return code.replace(co_consts=tuple(constants))
