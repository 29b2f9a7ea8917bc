"""Runs one module in the sandbox, and says how it ended."""

import builtins
import io
import json
import linecache
import marshal
import random
import sys
from collections.abc import Callable
from types import CodeType, FrameType, TracebackType
from typing import Any

from recorder import Recorder

MOST_CAUSES = 8
RESUME_PREFIX = "torch_dynamo_resume_in_"


class Output(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, send: Callable[[str], None], recorder: Recorder) -> None:
        self.send = send
        self.recorder = recorder

    def write(self, text: str) -> int:
        self.send(text)
        self.recorder.printed += len(text)
        return len(text)


class Keyboard(io.TextIOBase):
    """Gives the lines typed so far. For one more, the page ends this run and starts another."""

    def __init__(self, lines: list[str | None], echo: Output, host: Any) -> None:
        self.echo = echo
        self.lines = lines
        self.host = host

    def readline(self, _size: int = -1, /) -> str:  # type: ignore[override]
        if not self.lines:
            self.host.waitForInput()
        if self.lines[0] is None:  # the end of the input
            return ""
        line = f"{self.lines.pop(0)}\n"
        self.echo.write(line)
        return line

    def read(self, _size: int | None = -1, /) -> str:
        return "".join(iter(self.readline, ""))


class HandOverWatch:
    """Notes whether a resume function is entered, and costs nothing from then on."""

    def __init__(self, codes: list[CodeType]) -> None:
        self.resumes = {id(code) for code in codes if code.co_name.startswith(RESUME_PREFIX)}
        self.reached = False

    def __call__(self, frame: FrameType, _event: str, _value: object) -> None:
        if id(frame.f_code) in self.resumes:
            self.reached = True
            sys.setprofile(None)

    def start(self) -> None:
        if self.resumes:
            sys.setprofile(self)

    def stop(self) -> bool | None:
        """None if there is no resume function, or the program put an end to the watch."""
        was_watching = sys.getprofile() is self
        sys.setprofile(None)
        return self.reached if self.reached or was_watching else None


def walk(code: CodeType, found: dict[int, CodeType]) -> list[CodeType]:
    """Depth first, as the core numbers them."""
    if id(code) not in found:
        found[id(code)] = code
        for constant in code.co_consts:
            if isinstance(constant, CodeType):
                walk(constant, found)
    return list(found.values()) if next(iter(found)) == id(code) else []


def entries_of(entry: TracebackType | None) -> list[TracebackType]:
    entries = []
    while entry:
        entries.append(entry)
        entry = entry.tb_next
    return entries


def describe(error: BaseException, numbers: dict[int, int], link: str) -> dict[str, Any]:
    frames = [
        {
            "id": numbers[id(entry.tb_frame.f_code)],
            "name": entry.tb_frame.f_code.co_name,
            "offset": entry.tb_lasti,
            "line": entry.tb_lineno,
        }
        for entry in entries_of(error.__traceback__)
        if id(entry.tb_frame.f_code) in numbers
    ]
    return {"text": f"{type(error).__name__}: {error}"[:5000], "frames": frames, "link": link}


def chain_of(error: BaseException | None, numbers: dict[int, int]) -> list[dict[str, Any]]:
    """The exception and its causes, the earliest first. `link` says how each led to the next."""
    chain: list[dict[str, Any]] = []
    link = ""
    while error is not None and len(chain) < MOST_CAUSES:
        chain.insert(0, describe(error, numbers, link))
        link = "context" if error.__cause__ is None else "cause"
        error = error.__cause__ if error.__suppress_context__ else error.__context__
    return chain


def limitation_behind(error: BaseException) -> dict[str, Any]:
    """What a browser's Python lacks, if that is why it was raised."""
    if isinstance(error, ModuleNotFoundError):
        return {"missingModule": error.name or ""}
    innermost = entries_of(error.__traceback__)[-1].tb_frame.f_code.co_filename
    in_event_loop = innermost.endswith(("asyncio/runners.py", "pyodide/webloop.py"))
    return {"needsEventLoop": in_event_loop and isinstance(error, RuntimeError)}


def scatter_addresses(seed: int) -> list[bytes]:
    """Leaves holes of every small size in the heap, so that new objects lie elsewhere."""
    chance = random.Random(seed)
    blocks = [bytes(chance.randrange(200)) for _ in range(20_000)]
    small: list[Any] = [object() for _ in range(4_000)]
    return chance.sample(blocks + small, 12_000)


def run(pyc: Any, request: str, host: Any) -> str:
    job = json.loads(request)
    code = marshal.loads(bytes(pyc.to_py())[16:])
    recorder = Recorder(job["cells"], host)
    code = recorder.put_into(code) if job["cells"] else code
    codes = walk(code, {})
    numbers = {id(one): number for number, one in enumerate(codes)}
    recorder.numbers = numbers
    watch = HandOverWatch([] if job["inspected"] else codes)  # a profiler hinders specialising
    ending: dict[str, Any] = {}
    dumps = json.dumps
    source = job["source"]
    linecache.cache[code.co_filename] = (len(source), None, source.splitlines(True), "")
    sys.stdout = sys.stderr = output = Output(host.write, recorder)
    sys.stdin = Keyboard([None if line is False else line for line in job["input"]], output, host)
    vars(builtins)["graph_break"] = lambda: None
    main = sys.modules["__main__"] = type(sys)("__main__")
    obstacles = scatter_addresses(job["scatter"]) if job["scatter"] else []
    host.start()
    try:
        watch.start()
        exec(code, vars(main))
        if job["call"]:
            ending["result"] = repr(eval(job["call"], vars(main)))[:100_000]
    except BaseException as error:
        ending.update(limitation_behind(error), exceptions=chain_of(error, numbers))
    ending["reachedBreak"] = watch.stop()
    ending["counts"] = recorder.counts
    ending["adaptive"] = [
        getattr(codes[number], "_co_code_adaptive", b"").hex() for number in job["inspected"]
    ]
    recorder.flush()
    obstacles.clear()
    return dumps(ending)
