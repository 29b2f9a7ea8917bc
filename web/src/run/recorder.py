"""Records the steps of some code objects, for the stepper."""

import json
import reprlib
import sys
from types import FrameType
from typing import Any

MOST_STEPS = 20_000
STEPS_IN_MESSAGE = 500
PLAIN = (int, float, complex, bool, str, bytes, range, slice, type(None), type)


class Quiet(reprlib.Repr):
    """Shows a value without running the program's own __repr__, which could change the run."""

    def repr1(self, value: Any, level: int) -> str:
        kind = type(value)
        if kind in PLAIN or kind in (tuple, list, dict):
            return super().repr1(value, level)
        if isinstance(value, BaseException):
            return kind.__name__ + self.repr1(value.args, level).replace(",)", ")")
        is_named = callable(value) and kind.__module__ == "builtins"
        name = getattr(value, "__name__", "") if is_named else ""
        return f"<{kind.__name__} {name}".strip() + ">"


class Recorder:
    def __init__(self, numbers: dict[int, int], wanted: list[int], host: Any) -> None:
        self.numbers = numbers
        self.wanted = wanted
        self.host = host
        self.pending: list[dict[str, Any]] = []
        self.count = 0
        self.shown: list[tuple[str, str]] = []
        self.show = Quiet().repr

    def start(self) -> None:
        if self.wanted:
            sys._getframe().f_trace_opcodes = True  # 3.12 wants this before tracing starts
            sys.settrace(self.trace)

    def stop(self) -> None:
        sys.settrace(None)
        self.flush()

    def flush(self) -> None:
        self.host.record(json.dumps(self.pending))
        self.pending.clear()

    def trace(self, frame: FrameType, event: str, value: Any) -> Any:
        number = self.numbers.get(id(frame.f_code))
        if number not in self.wanted or self.count >= MOST_STEPS:
            return None
        if event == "call":
            frame.f_trace = self.trace
            frame.f_trace_opcodes = True
        if event != "line":
            shown = [(name, self.show(one)) for name, one in frame.f_locals.items()]
            step = {"code": number, "offset": max(frame.f_lasti, 0), "event": event}
            step["detail"] = self.show(value[1] if event == "exception" else value)
            self.pending.append({**step, "locals": shown if shown != self.shown else None})
            self.shown = shown
            self.count += 1
            if self.count % STEPS_IN_MESSAGE == 0:
                self.flush()
        return self.trace
