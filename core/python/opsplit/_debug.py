"""capture(debug=FOLDER): writes each frame as Python, and has Dynamo run its code from that."""

import itertools
import linecache
import os
import re
import warnings
from dataclasses import dataclass, field
from pathlib import Path
from types import CodeType
from typing import Any

from ._commands import OUTERMOST
from ._dynamo import Listener
from ._library import OpsplitError, run
from ._pyc import Marshaller

# A name for a constant goes into the frame's globals, as Dynamo's own names do, so must be unique.
constant_numbers = itertools.count()


@dataclass
class Text:
    """Code as Python. It has either a `function`, or a `reason` why it is not exact."""

    source: str
    function: str | None = None  # its qualified name in the source
    reason: str | None = None
    constants: dict[str, object] = field(default_factory=dict)  # that it needs as globals


@dataclass
class DebuggedFrame:
    stem: str
    title: str
    names: dict[str, Any]


def text_of(code: CodeType) -> Text:
    marshaller = Marshaller()
    try:
        report = run("decompile", marshaller.dump(code), {"function": OUTERMOST}).report
    except OpsplitError as error:
        return Text("", reason=str(error))
    entry = report["functions"][0]
    if not entry["exact"]:
        return Text(entry["text"], reason=entry["reason"])
    source, constants = entry["standalone"]["source"], {}
    for constant in entry.get("constants", []):
        name = f"{constant['name']}_{next(constant_numbers)}"
        source = re.sub(rf"\b{constant['name']}\b", name, source)
        constants[name] = marshaller.live[constant["number"]]
    return Text(source, entry["standalone"]["function"], constants=constants)


def nested_codes(code: CodeType) -> list[CodeType]:
    return [constant for constant in code.co_consts if isinstance(constant, CodeType)]


def find_code(module: CodeType, qualified_name: str) -> CodeType:
    """Each level around the function holds only the next. Python 3.10 has no qualified names."""
    name = qualified_name.rpartition(".")[2]
    code = nested_codes(module)[-1]
    while code.co_name != name or getattr(code, "co_qualname", qualified_name) != qualified_name:
        code = nested_codes(code)[-1]
    return code


def keeping_cells(source: str, function: CodeType, wanted: CodeType) -> str:
    """Dynamo requires the cells of the original, also those that its new code no longer shares."""
    missing = [name for name in wanted.co_cellvars if name not in function.co_cellvars]
    if not missing:
        return source
    definition = source.splitlines()[function.co_firstlineno - 1]
    indent = " " * (len(definition) - len(definition.lstrip()) + 4)
    never_run = f"{' = '.join(missing)} = lambda: [{', '.join(missing)}]"
    return f"{source.rstrip()}\n{indent}if False: {never_run}  # keeps them cells\n"


def with_own_nested_code(function: CodeType, modified: CodeType) -> CodeType:
    """Functions that the new code makes are the user's, and so keep the user's file and lines."""

    def key(code: CodeType) -> object:
        return code.co_name, code.co_freevars, code.co_varnames[: code.co_argcount]

    def own(constant: object) -> object:
        if not isinstance(constant, CodeType):
            return constant
        ours = [code for code in nested_codes(function) if key(code) == key(constant)]
        theirs = [code for code in nested_codes(modified) if key(code) == key(constant)]
        return theirs[0] if len(ours) == len(theirs) == 1 else constant

    return function.replace(co_consts=tuple(map(own, function.co_consts)))


def frame_layout(code: CodeType) -> object:
    """What Dynamo relies on when it moves a call from one code object to another."""
    count = code.co_argcount + code.co_kwonlyargcount + (code.co_flags & 0b1100).bit_count()
    return code.co_varnames[:count], code.co_cellvars, code.co_freevars


def compile_function(source: str, path: Path, function: str) -> CodeType:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", SyntaxWarning)
        return find_code(compile(source, str(path), "exec", dont_inherit=True), function)


def commented(title: str, remark: str, text: Text) -> str:
    comments = "".join(f"# {' '.join(note.split())}\n" for note in (title, remark))
    return f"{comments}{text.source.rstrip()}\n"


class Debugger(Listener):
    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.folder = Path(folder).resolve()
        self.folder.mkdir(parents=True, exist_ok=True)
        self.frames: dict[str, DebuggedFrame] = {}
        self.numbers = itertools.count()

    def path_of(self, frame: str, part: str) -> Path:
        return self.folder / f"{self.frames[frame].stem}.{part}.py"

    def write(self, frame: str, part: str, text: str) -> None:
        path = self.path_of(frame, part)
        path.write_text(text, encoding="utf-8", errors="backslashreplace")
        linecache.cache.pop(str(path), None)

    def hear_original(self, frame: str, code: CodeType, names: dict[str, Any]) -> None:
        # Ids start again after a reset, so files are numbered in their own order.
        name = re.sub(r"\W", "", code.co_name.removeprefix("torch_dynamo_"))[:80]
        title = f"Frame {frame}: {code.co_name}, from {code.co_filename}:{code.co_firstlineno}"
        self.frames[frame] = DebuggedFrame(f"{next(self.numbers):03}-{name}", title, names)
        text = text_of(code)
        remark = f"Not exact: {text.reason}." if text.reason else "The code that Dynamo was given."
        self.write(frame, "original", commented(title, remark, text))

    def hear_graph(self, frame: str, text: str) -> None:
        if frame in self.frames:
            self.write(
                frame, "graph", commented(self.frames[frame].title, "Its graph.", Text(text))
            )

    def code_to_run(self, frame: str, modified: CodeType) -> CodeType | None:
        if frame not in self.frames:
            return None
        text = text_of(modified)
        reason = f"it is not exact, because of {text.reason}"
        try:
            if text.function:
                return self.compile_text(frame, text, text.function, modified)
        except (SyntaxError, ValueError, LookupError, RecursionError) as error:
            reason = str(error)
        remark = (
            f"This text is not what runs: {reason}. Dynamo's own bytecode runs, as without debug."
        )
        self.write(frame, "rewritten", commented(self.frames[frame].title, remark, text))
        return None

    def compile_text(self, frame: str, text: Text, function: str, modified: CodeType) -> CodeType:
        path = self.path_of(frame, "rewritten")
        remark = "Dynamo's new code. It runs from this file, so a debugger can stop here."
        source = commented(self.frames[frame].title, remark, text)
        source = keeping_cells(source, compile_function(source, path, function), modified)
        code = compile_function(source, path, function)
        if frame_layout(code) != frame_layout(modified):
            raise ValueError("it would not have the parameters and cells that Dynamo requires")
        self.write(frame, "rewritten", source)
        self.frames[frame].names.update(text.constants)
        return with_own_nested_code(code, modified)
