"""Finds the code object behind what a user passes: a function, a method, a module or text."""

import functools
import inspect
import warnings
from collections.abc import Callable
from types import CodeType, FunctionType
from typing import Any

Subject = Callable[..., object] | CodeType | str


def tidy(text: str) -> str:
    """As the page's editor holds text: no byte order mark, and one kind of line end."""
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def compile_source(source: str) -> CodeType:
    """As the page compiles it, so that the page finds the same code when it compiles again."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return compile(tidy(source), "<source>", "exec", dont_inherit=True, optimize=0)


def forward_of(subject: Any) -> Any:
    """The forward method of an nn.Module, also of a compiled one. Anything else stays itself."""
    if inspect.isroutine(subject) or inspect.isclass(subject):
        return subject
    module = getattr(subject, "_orig_mod", subject)
    return getattr(module, "forward", subject)


def code_of(subject: Subject) -> CodeType:
    """Looks through decorators, as inspect.getsource does, and so through torch.compile."""
    if isinstance(subject, str):
        return compile_source(subject)
    if isinstance(subject, CodeType):
        return subject
    if isinstance(subject, functools.partial):
        return code_of(subject.func)
    function = inspect.unwrap(forward_of(subject))
    function = getattr(function, "__func__", function)
    if callable(function) and not inspect.isroutine(function):
        function = type(function).__call__
    if not isinstance(function, FunctionType):
        raise TypeError(
            f"{subject!r:.80} has no Python bytecode: give a function, a method, an nn.Module, "
            "a code object or source text"
        )
    return function.__code__


def source_of(code: CodeType) -> str:
    """The whole of the file or notebook cell, so that line numbers hold. Empty if it is gone."""
    try:
        return tidy("".join(inspect.findsource(code)[0]))
    except OSError:
        return ""
