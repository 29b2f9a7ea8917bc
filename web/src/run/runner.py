"""Runs one module in the sandbox, and says how it ended. job.ts describes what it is asked."""

import builtins
import contextlib
import json
import linecache
import marshal
import random
import sys
import time
from collections.abc import Iterator
from types import CodeType, FrameType, ModuleType, TracebackType
from typing import Any

import console
from experiments import EXPERIMENTS, scatter_addresses
from recorder import Counts, Recorder, put_into

MOST_CAUSES = 8
MOST_FRAMES = 4000


class HandOverWatch:
    """Notes whether a resume function is entered, and costs nothing from then on."""

    def __init__(self, resumes: set[int]) -> None:
        self.resumes = resumes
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


def text_of(error: BaseException) -> str:
    try:
        message = str(error)
    except Exception:
        message = "<its str() failed>"
    return f"{type(error).__name__}: {message}"[:5000] if message else type(error).__name__


def describe(error: BaseException, numbers: dict[int, int], link: str) -> dict[str, Any]:
    entries = [one for one in entries_of(error.__traceback__) if id(one.tb_frame.f_code) in numbers]
    frames = [
        {
            "id": numbers[id(entry.tb_frame.f_code)],
            "name": entry.tb_frame.f_code.co_name,
            "offset": entry.tb_lasti,
            "line": entry.tb_lineno,
        }
        for entry in entries[-MOST_FRAMES:]
    ]
    earlier = len(entries) - len(frames)
    return {"text": text_of(error), "frames": frames, "earlier": earlier, "link": link}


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


@contextlib.contextmanager
def noting_exit(ending: dict[str, Any]) -> Iterator[None]:
    """sys.exit() is no error. A script's `sys.exit(main())` does not keep the call from running."""
    try:
        yield
    except SystemExit as leaving:
        status = leaving.code
        if isinstance(status, int):
            status = f"exit status {status:d}" if status else None
        elif status is not None:
            status = f"{status}\nexit status 1"
        if status:
            ending["exit"] = status[-5000:]


def graph_break() -> None:
    """The marker. It does nothing."""


def make_sleep_wait(host: Any) -> None:
    """The Pyodide of Python 3.10 returns from a sleep at once."""
    check_argument = time.sleep

    def sleep(seconds: float) -> None:
        check_argument(seconds)
        host.sleep(float(seconds))

    vars(time)["sleep"] = sleep


def main_module(code: CodeType, source: str) -> ModuleType:
    """Sets the interpreter up as `python FILE` would."""
    linecache.cache[code.co_filename] = (len(source), None, source.splitlines(True), "")
    vars(builtins)["graph_break"] = graph_break
    sys.argv = [code.co_filename]
    main = sys.modules["__main__"] = ModuleType("__main__")
    main.__file__ = code.co_filename
    return main


def execute(
    code: CodeType, call: CodeType | None, main: ModuleType, ending: dict[str, Any]
) -> None:
    with noting_exit(ending):
        exec(code, vars(main))
    if call:
        with noting_exit(ending):
            ending["result"] = repr(eval(call, vars(main)))[:100_000]


def run_job(pyc: Any, job: dict[str, Any], call: CodeType | None, host: Any) -> dict[str, Any]:
    marshalled = bytes(pyc.to_py())[16:]
    if job["scatter"]:  # before the constants are made, so that they move too
        scatter_addresses(job["scatter"], marshalled)
    code = marshal.loads(marshalled)
    recorder = Recorder(job["sites"], host)
    counts = Counts([0] * job["counters"])
    if job["sites"] or counts:
        code = put_into(code, counts or recorder)
    codes = walk(code, {})
    resumes = {id(one) for one in codes if one.co_name.startswith(job["prefixes"]["resume"])}
    starts = {id(one) for one in codes if one.co_name.startswith(job["prefixes"]["start"])}
    # A profiler hinders specialising, and an experiment may need its own.
    watch = HandOverWatch(set() if job["inspected"] or job["experiment"] else resumes)

    def show(text: str) -> None:
        host.write(text)
        recorder.printed += len(text)

    console.connect([None if line is False else line for line in job["input"]], show, host)
    main = main_module(code, job["source"])
    if sys.version_info < (3, 11):
        make_sleep_wait(host)
    random.seed(0)
    chance = random.getstate()
    ending: dict[str, Any] = {}
    host.start()
    try:
        if job["experiment"]:
            EXPERIMENTS[job["experiment"]](resumes | starts)
        watch.start()
        execute(code, call, main, ending)
    except BaseException as error:
        numbers = {id(one): number for number, one in enumerate(codes)}
        ending.update(limitation_behind(error), exceptions=chain_of(error, numbers))
    ending["reachedBreak"] = watch.stop()
    with contextlib.suppress(Exception):  # the program may have put anything in its place
        sys.stdout.flush()
    recorder.flush()
    has_own_seed = any("seed" in one.co_names for one in codes)
    ending["drewRandom"] = random.getstate() != chance and not has_own_seed
    ending["counts"] = counts
    ending["adaptive"] = [
        getattr(codes[number], "_co_code_adaptive", b"").hex() for number in job["inspected"]
    ]
    return ending


def run(pyc: Any, request: str, host: Any) -> str:
    job = json.loads(request)
    dumps = json.dumps
    try:
        call = compile(job["call"], "<call>", "eval") if job["call"] else None
    except (SyntaxError, ValueError) as error:
        return dumps({"badCall": str(error.args[0])})
    return dumps(run_job(pyc, job, call, host))
