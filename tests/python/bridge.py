"""Calls the core: the WebAssembly build from Pyodide, or the shared library from CPython."""

import importlib.util
import json
import marshal
import os
import sys
from collections import namedtuple
from pathlib import Path

TESTS = Path(__file__).parent.parent
VERSION = "{}.{}".format(*sys.version_info)
SWEEP = bool(os.environ.get("OPSPLIT_SWEEP"))
OK, REFUSED, FAULT, USAGE, BAD_INPUT, LIMIT = range(6)

Result = namedtuple("Result", "status message output report")


def call_wasm(command, data, options):
    import opsplit_host
    from pyodide.ffi import to_js

    data = to_js(list(data) if command == "diff" else data)
    status, message, output, report = opsplit_host.run(command, data, json.dumps(options))
    return Result(status, message, bytes(output.to_py()), report)


def load_library():
    import ctypes as c

    library = c.CDLL(os.environ["OPSPLIT_LIBRARY"])
    library.opsplit_run.restype = library.opsplit_diff.restype = c.c_void_p

    def read(result, name, kind):
        function = getattr(library, f"opsplit_result_{name}")
        function.restype = kind
        return function(c.c_void_p(result))

    def sized(data):
        return data, c.c_size_t(len(data))

    def call(command, data, options):
        words = [None if word is None else word.encode() for option in options for word in option]
        array = (c.c_char_p * len(words))(*words)
        flags = array, c.c_size_t(len(options))
        if command == "diff":
            result = library.opsplit_diff(*sized(data[0]), *sized(data[1]), *flags)
        else:
            result = library.opsplit_run(command.encode(), *sized(data), *flags)
        output = read(result, "output", c.c_void_p), read(result, "output_size", c.c_size_t)
        answer = Result(
            read(result, "status", c.c_int),
            read(result, "message", c.c_char_p).decode(errors="replace"),
            c.string_at(*output),
            read(result, "report", c.c_char_p).decode(),
        )
        read(result, "free", None)
        return answer

    return call


call = call_wasm if sys.platform == "emscripten" else load_library()


def attempt(command, data, **named):
    """An option's value is True for a switch, and a list to give it several times."""
    options = [
        (name.rstrip("_").replace("_", "-"), None if value is True else str(value))
        for name, values in named.items()
        for value in (values if isinstance(values, list) else [values])
    ]
    return call(command, data, options)


def run(command, data, **options):
    result = attempt(command, data, **options)
    assert result.status == OK, f"{command} {options}: {result.message}"
    return result


def report(command, data, **options):
    return json.loads(run(command, data, json=True, **options).report)


def diff(old, new, **options):
    result = attempt("diff", (old, new), json=True, **options)
    assert result.status in (OK, REFUSED), f"diff {options}: {result.message}"
    return json.loads(result.report)


def dump(code):
    return importlib.util.MAGIC_NUMBER + bytes(12) + marshal.dumps(code)


def pyc_of(source, name="<test>"):
    return dump(compile(source, name, "exec", dont_inherit=True))


def load(pyc):
    return marshal.loads(pyc[16:])
