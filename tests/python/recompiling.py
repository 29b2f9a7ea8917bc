"""Compiles decompiled text, to compare it with the code that it came from or to run it instead."""

import inspect
import types
import warnings

from bridge import diff, dump, pyc_of, report
from support import walk


def entries_of(code):
    """By the identity of each code object."""
    entries = report("decompile", dump(code))["functions"]
    return {id(inner): entry for inner, entry in zip(walk(code), entries, strict=True)}


def is_function(code):
    return bool(code.co_flags & inspect.CO_OPTIMIZED)


def standalone(entry, filename="<text>"):
    assert entry["exact"], f"{entry['function']}: {entry['reason']}"
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return compile(entry["standalone"]["source"], filename, "exec", dont_inherit=True)


def find_named(code, path):
    """By a qualified name. One that is declared global has nothing before its own."""
    for name in path.replace(".<locals>", "").split("."):
        code = next(inner for inner in list(walk(code))[1:] if inner.co_name == name)
    return code


def compiled_text(entry, code):
    """The def that the text is, which for a comprehension is around the code itself."""
    path = entry["standalone"]["function"].removesuffix(f".<locals>.{code.co_name}")
    is_whole = code.co_name.isidentifier()
    made = find_named(
        standalone(entry, code.co_filename), entry["standalone"]["function"] if is_whole else path
    )
    assert made.co_freevars == code.co_freevars, entry["text"]
    names = {"co_qualname": code.co_qualname} if hasattr(code, "co_qualname") else {}
    return made.replace(co_name=code.co_name, **names)


def recompiled(code, entries=None, replaced=None):
    """With each outermost function replaced by its compiled text, which must be exact.

    Their names are added to the list `replaced`.
    """
    entries = entries or entries_of(code)
    entry = entries[id(code)]
    if is_function(code) and "shownIn" not in entry:
        assert entry["exact"], f"{entry['function']}: {entry['reason']}"
        if replaced is not None:
            replaced.append(entry["function"])
        return compiled_text(entry, code)
    constants = [
        recompiled(one, entries, replaced) if isinstance(one, types.CodeType) else one
        for one in code.co_consts
    ]
    return code.replace(co_consts=tuple(constants))


def verdicts_of(pyc):
    """How a module's text compiles back, by function. Those that are not exact are `inexact`."""
    (module,) = report("decompile", pyc, function="@0")["functions"]
    if not module["exact"]:
        entries = report("decompile", pyc)["functions"]
        names = [one["function"] for one in entries if not one["exact"] and "shownIn" not in one]
        inner = {name for name in names if not any(one.startswith(name + ".") for one in names)}
        return dict.fromkeys(inner - {"<module>"} or inner, "inexact")
    found = diff(pyc, dump(standalone(module)))["functions"]
    return {one["function"]: one["verdict"] for one in found}


def verdict_alone(pyc, entry):
    """How one function's text compiles back in its own module."""
    names = {"old_function": f"@{entry['id']}", "function": entry["standalone"]["function"]}
    return diff(pyc, dump(standalone(entry)), **names)["verdict"]


def quiet_pyc(source):
    """None if this version does not accept the source."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return pyc_of(source)
        except SyntaxError:
            return None
