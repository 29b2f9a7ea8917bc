"""Compiles source, and never runs it. A problem comes back as JSON text."""

import importlib.util
import json
import marshal
import warnings
from typing import Any


def problem(error: BaseException) -> str:
    where = [
        getattr(error, name, None) for name in ("lineno", "offset", "end_lineno", "end_offset")
    ]
    cause = getattr(error, "msg", None) or str(error) or "the source is too complex"
    return json.dumps({"message": f"{type(error).__name__}: {cause}", "where": where})


def compile_source(source: str) -> bytes | str:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            code = compile(source, "<source>", "exec", dont_inherit=True)
        return importlib.util.MAGIC_NUMBER + bytes(12) + marshal.dumps(code)
    except (SyntaxError, ValueError, RecursionError, MemoryError, SystemError) as error:
        return problem(error)


def decode_file(data: Any) -> str:
    try:
        return json.dumps({"source": importlib.util.decode_source(bytes(data.to_py()))})
    except (SyntaxError, UnicodeError, LookupError) as error:
        return problem(error)
