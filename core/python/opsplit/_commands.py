"""split, decompile, diff and verify, for live functions."""

import functools
import warnings
from collections.abc import Callable
from types import CodeType, FunctionType, MethodType
from typing import Any, ParamSpec, TypedDict, TypeVar, overload

from ._library import each, run, run_diff
from ._pyc import Marshaller, pyc_of
from ._subjects import Subject, code_of, compile_source, forward_of

Parameters = ParamSpec("Parameters")
Returned = TypeVar("Returned")

# The core numbers code objects from the outermost, which here is the user's function.
OUTERMOST = "@0"


class Fault(TypedDict):
    function: str
    offset: int | None
    kind: str
    cause: str


def graph_break() -> None:
    """Marks where `split` and `show` put a break. Calling it does nothing."""


def split_request(code: CodeType, options: dict[str, Any]) -> tuple[CodeType, dict[str, Any]]:
    """The code and flags for the core, given options that may speak of live functions."""
    options = {name.rstrip("_"): value for name, value in options.items()}
    function = options.get("function") or OUTERMOST
    options["at"] = [
        place if ":" in str(place) else f"{function}:{place}" for place in each(options.get("at"))
    ]
    if callable(options.get("around")):
        # The core looks for a template by name, among the code that it is given.
        template = code_of(options["around"])
        code = code.replace(co_consts=(*code.co_consts, template))
        options["around"] = template.co_name
    return code, options


def with_code(function: FunctionType, code: CodeType) -> FunctionType:
    cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
    closure = tuple(cells[name] for name in code.co_freevars)
    copy = FunctionType(code, function.__globals__, None, function.__defaults__, closure or None)
    copy.__kwdefaults__ = function.__kwdefaults__ and dict(function.__kwdefaults__)
    functools.update_wrapper(copy, function)
    # The copy wraps what the function wraps, if anything, and not the function itself.
    del vars(copy)["__wrapped__"]
    vars(copy).update(vars(function))
    return copy


@overload
def split(f: CodeType, /, **options: object) -> CodeType: ...
@overload
def split(
    f: Callable[Parameters, Returned], /, **options: object
) -> Callable[Parameters, Returned]: ...
def split(f: Any, /, **options: object) -> Any:
    """A new function, split at its graph_break() markers or where the options say.

    It has the globals, closure and defaults of `f`, which is not changed. A method gives a method,
    an nn.Module its forward method, and a code object a code object.

    The options are the flags of `opsplit split`: `line=7`, `at=[12, 30]`, `hand_over="driver"`,
    `with_="reenter"`, `graph_call=True` and so on. A refused break raises OpsplitError.
    """
    subject = forward_of(f)
    function = subject.__func__ if isinstance(subject, MethodType) else subject
    if not isinstance(function, FunctionType | CodeType):
        raise TypeError(
            f"{f!r:.80} cannot be split: give a function, a method, an nn.Module or a code object"
        )
    code = function.__code__ if isinstance(function, FunctionType) else function
    code, flags = split_request(code, options)
    marshaller = Marshaller()
    result = run("split", marshaller.dump(code), flags)
    if result.remark:
        hint = "; this is a decorator's wrapper, so put split below the decorator"
        is_wrapper = hasattr(function, "__wrapped__")
        warnings.warn(result.remark + (hint if is_wrapper else ""), stacklevel=2)
    head = marshaller.load(result.output)
    if isinstance(function, CodeType):
        return head
    copy = with_code(function, head)
    return MethodType(copy, subject.__self__) if isinstance(subject, MethodType) else copy


def is_as_compiled(code: CodeType) -> bool:
    """False for a part of a split, and for what TorchDynamo wrote. No source compiles to those."""
    prefixes = (*run("about", b"", {}).report["prefixes"].values(), "__resume_at_")
    inner = [constant for constant in code.co_consts if isinstance(constant, CodeType)]
    is_generated = any(name.startswith(prefixes) for name in (code.co_name, *code.co_names))
    return not is_generated and all(map(is_as_compiled, inner))


def why_not_compiled_back(pyc: bytes, entry: dict[str, Any], is_from_source: bool) -> str | None:
    """Has Python compile exact text. Only what was compiled once can come back the same."""
    try:
        again = compile_source(entry["standalone"]["source"])
    except (SyntaxError, RecursionError, MemoryError) as error:
        return f"Python does not compile it: {error}"
    if not is_from_source or "constants" in entry or "shownIn" in entry:
        return None
    names = {"old_function": OUTERMOST, "function": entry["standalone"]["function"]}
    if run_diff(pyc, pyc_of(again), names)["verdict"] == "different":
        return "it compiles to other instructions"
    return None


def decompile(f: Subject, /) -> str:
    """The bytecode of `f` as Python. Text that is not exact opens with a comment that says why."""
    code = code_of(f)
    pyc = pyc_of(code)
    (entry,) = run("decompile", pyc, {"function": OUTERMOST}).report["functions"]
    if entry["exact"]:
        reason = why_not_compiled_back(pyc, entry, is_as_compiled(code))
    else:
        reason = entry["reason"]
    return f"# not exact: {reason}\n{entry['text']}" if reason else str(entry["text"])


def diff(f: Subject, g: Subject, /) -> dict[str, Any]:
    """Whether `g` does what `f` does, as `opsplit diff --json` reports it.

    "verdict" is "identical", "equivalent" or "different". "functions" has one for the two
    themselves, whatever their names, and then for each function inside them.
    """
    marshaller = Marshaller()
    old, new = marshaller.dump(code_of(f)), marshaller.dump(code_of(g))
    report: dict[str, Any] = run_diff(old, new, {})
    return report


def verify(f: Subject, /) -> list[Fault]:
    """What in `f`, or in a function inside it, would crash the interpreter. Empty if nothing."""
    faults: list[Fault] = run("verify", pyc_of(code_of(f)), {}, allow="fault").report
    return faults
