"""Runs one module in the sandbox, and says how it ended."""

import builtins
import io
import json
import linecache
import marshal
import reprlib
import sys
from collections.abc import Callable
from types import CodeType, FrameType
from typing import Any

MOST_STEPS = 20_000
PLAIN = (int, float, complex, bool, str, bytes, range, slice, type(None), type)


class Stream(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, send: Callable[[str], None]) -> None:
        self.send = send

    def write(self, text: str) -> int:
        self.send(text)
        return len(text)


class Quiet(reprlib.Repr):
    """Shows a value without running the program's own __repr__, which could change the run."""

    def repr1(self, value: Any, level: int) -> str:
        kind = type(value)
        if kind in PLAIN or kind in (tuple, list, dict):
            return super().repr1(value, level)
        if isinstance(value, BaseException):
            return kind.__name__ + self.repr1(value.args, level).replace(",)", ")")
        name = (
            getattr(value, "__name__", "")
            if callable(value) and kind.__module__ == "builtins"
            else ""
        )
        return f"<{kind.__name__} {name}".strip() + ">"


class Recorder:
    """A step is [code, offset, event, frame depth, detail, locals or None if unchanged]."""

    def __init__(self, numbers: dict[int, int], wanted: list[int]) -> None:
        self.numbers = numbers
        self.wanted = wanted
        self.steps: list[list[Any]] = []
        self.depth = 0
        self.shown: list[tuple[str, str]] = []
        self.show = Quiet().repr

    def trace(self, frame: FrameType, event: str, value: Any) -> Any:
        number = self.numbers.get(id(frame.f_code))
        if number not in self.wanted or len(self.steps) >= MOST_STEPS:
            return None
        if event == "call":
            self.depth += 1
            frame.f_trace = self.trace
            frame.f_trace_opcodes = True
        if event != "line":
            shown = [(name, self.show(one)) for name, one in frame.f_locals.items()]
            detail = self.show(value[1] if event == "exception" else value)
            changed = shown if shown != self.shown else None
            self.steps.append([number, max(frame.f_lasti, 0), event, self.depth, detail, changed])
            self.shown = shown
        self.depth -= event == "return"
        return self.trace


def number_code(code: CodeType, numbers: dict[int, int]) -> dict[int, int]:
    """Depth first, as the core numbers them."""
    if id(code) not in numbers:
        numbers[id(code)] = len(numbers)
        for constant in code.co_consts:
            if isinstance(constant, CodeType):
                number_code(constant, numbers)
    return numbers


def describe(error: BaseException, numbers: dict[int, int]) -> dict[str, Any]:
    frames = []
    entry = error.__traceback__
    while entry:
        code = entry.tb_frame.f_code
        if id(code) in numbers:
            where = {"offset": entry.tb_lasti, "line": entry.tb_lineno}
            frames.append({"id": numbers[id(code)], "name": code.co_name, **where})
        entry = entry.tb_next
    missing = error.name if isinstance(error, ModuleNotFoundError) else None
    return {"text": f"{type(error).__name__}: {error}"[:5000], "frames": frames, "missing": missing}


def run(pyc: Any, request: str, send: Callable[[str], None]) -> str:
    call, wanted, source = json.loads(request)
    code = marshal.loads(bytes(pyc.to_py())[16:])
    numbers = number_code(code, {})
    recorder = Recorder(numbers, wanted)
    ending: dict[str, Any] = {"steps": recorder.steps}
    dumps = json.dumps
    linecache.cache[code.co_filename] = (len(source), None, source.splitlines(True), "")
    sys.stdout = sys.stderr = Stream(send)
    sys.stdin = io.StringIO()
    vars(builtins)["graph_break"] = lambda: None
    main = sys.modules["__main__"] = type(sys)("__main__")
    try:
        if wanted:
            sys._getframe().f_trace_opcodes = True  # 3.12 wants this before tracing starts
            sys.settrace(recorder.trace)
        exec(code, vars(main))
        if call:
            ending["result"] = repr(eval(call, vars(main)))[:100_000]
    except BaseException as error:
        ending["exception"] = describe(error, numbers)
    sys.settrace(None)
    return dumps(ending)
