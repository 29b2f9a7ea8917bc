"""Runs the commands of the C library, through ctypes."""

import ctypes
import json
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# In the order of opsplit_status, and spelled as in the JavaScript package.
STATUSES = ("ok", "refused", "fault", "usage", "bad-input", "limit", "no-memory")


class OpsplitError(Exception):
    """A command failed. `status` says how: "refused", "fault", "usage", "bad-input" or "limit"."""

    def __init__(self, message: str, status: str) -> None:
        super().__init__(message, status)
        self.status = status

    def __str__(self) -> str:
        return str(self.args[0])


class Option(ctypes.Structure):
    _fields_ = [("name", ctypes.c_char_p), ("value", ctypes.c_char_p)]


SUFFIX = {"win32": ".dll", "darwin": ".dylib"}.get(sys.platform, ".so")
library = ctypes.CDLL(str(Path(__file__).with_name("libopsplit" + SUFFIX)))


def declare(name: str, result: Any, *parameters: Any) -> Any:
    return ctypes.CFUNCTYPE(result, *parameters)((f"opsplit_{name}", library))


c_version = declare("version", ctypes.c_char_p)
INPUT = (ctypes.c_char_p, ctypes.c_size_t)
OPTIONS = (ctypes.POINTER(Option), ctypes.c_size_t)
c_run = declare("run", ctypes.c_void_p, ctypes.c_char_p, *INPUT, *OPTIONS)
c_diff = declare("diff", ctypes.c_void_p, *INPUT, *INPUT, *OPTIONS)
c_status = declare("result_status", ctypes.c_int, ctypes.c_void_p)
c_message = declare("result_message", ctypes.c_char_p, ctypes.c_void_p)
c_report = declare("result_report", ctypes.c_char_p, ctypes.c_void_p)
c_output = declare("result_output", ctypes.c_void_p, ctypes.c_void_p)
c_output_size = declare("result_output_size", ctypes.c_size_t, ctypes.c_void_p)
c_free = declare("result_free", None, ctypes.c_void_p)


@dataclass(frozen=True)
class Result:
    remark: str
    output: bytes
    report: Any


def version() -> str:
    return str(c_version().decode())


def each(value: object) -> list[Any]:
    """An option is given once for each item of a list, and not at all for None or False."""
    values = value if isinstance(value, list | tuple | range | set) else [value]
    return [one for one in values if one is not None and one is not False]


def flags(options: Mapping[str, object]) -> Iterator[Option]:
    """`hand_over="call"` is `--hand-over call`, `with_` is `--with`, and True is a switch."""
    for name, given in options.items():
        flag = name.rstrip("_").replace("_", "-").encode()
        for value in each(given):
            if not isinstance(value, str | int):
                raise TypeError(f"{name} must be a string or a number, not {value!r:.80}")
            yield Option(flag, None if value is True else str(value).encode())


def json_flags(options: Mapping[str, object]) -> tuple[Any, int]:
    given = list(flags({**options, "json": True}))
    return (Option * len(given))(*given), len(given)


def run(command: str, data: bytes, options: Mapping[str, object], allow: str = "ok") -> Result:
    """Runs a command with --json. Any status but "ok" and `allow` raises."""
    return take_result(c_run(command.encode(), data, len(data), *json_flags(options)), allow)


def run_diff(old: bytes, new: bytes, options: Mapping[str, object]) -> Any:
    result = c_diff(old, len(old), new, len(new), *json_flags(options))
    return take_result(result, "refused").report


def take_result(result: int, allow: str) -> Result:
    try:
        status = STATUSES[c_status(result)]
        message = c_message(result).decode(errors="replace")
        if status == "no-memory":
            raise MemoryError(message)
        if status not in ("ok", allow):
            raise OpsplitError(message, status)
        output = ctypes.string_at(c_output(result), c_output_size(result))
        return Result(message, output, json.loads(c_report(result)))
    finally:
        c_free(result)
