"""Listens to TorchDynamo while it compiles. All that this package knows of torch is here.

No logger's level or handlers are touched. So the user's own TORCH_LOGS prints what it always did,
and a call of torch._logging.set_logs() in the meantime neither ends the recording nor is undone.
"""

import contextlib
import functools
import importlib
import inspect
import logging
import re
import threading
import traceback
from collections import OrderedDict
from collections.abc import Callable, Iterator
from types import CodeType
from typing import Any

BYTECODE_LOGGER = "torch._dynamo.convert_frame.__bytecode"
GRAPH_LOGGER = "torch._dynamo.output_graph.__graph_code"
# Each logger, and the lowest level that is recorded from it.
LOGGERS = {
    BYTECODE_LOGGER: logging.DEBUG,
    GRAPH_LOGGER: logging.DEBUG,
    "torch._dynamo.convert_frame": logging.WARNING,
    "torch._dynamo.convert_frame.__graph_breaks": logging.DEBUG,
    "torch._dynamo.exc.__graph_breaks": logging.DEBUG,
    "torch._dynamo.symbolic_convert.__graph_breaks": logging.DEBUG,
    "torch._dynamo.guards.__guards": logging.DEBUG,
    "torch._dynamo.guards.__recompiles": logging.DEBUG,
}
COLOUR = re.compile(r"\x1b\[[\d;]*m")


class Listener:
    """What can be heard. A `frame` is a compile id, such as "1/0"."""

    def hear_log(self, text: str) -> None:
        """A record, as TORCH_LOGS prints it. Of a listing it has only the heading."""

    def hear_original(self, frame: str, code: CodeType, names: dict[str, Any]) -> None:
        """Dynamo starts on the code, whose globals are `names`."""

    def hear_graph(self, frame: str, text: str) -> None:
        """The frame's graph, as a class."""

    def hear_modified(self, frame: str, code: CodeType) -> None:
        """Dynamo's new code."""

    def code_to_run(self, frame: str, modified: CodeType) -> CodeType | None:
        """What is to run in the place of the new code, if anything."""
        return None


def import_torch(name: str) -> Any:
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(f"opsplit.capture() needs PyTorch: {error}") from error


def current_frame() -> str:
    return str(import_torch("torch._guards").CompileContext.current_compile_id())


@contextlib.contextmanager
def replacing(owner: object, **attributes: Any) -> Iterator[None]:
    from unittest import mock  # It imports asyncio, which is too slow for every `import opsplit`.

    with mock.patch.multiple(owner, **attributes):
        yield


def wrapping(
    owner: object, name: str, wrapper: Callable[..., Any]
) -> contextlib.AbstractContextManager[object]:
    """The wrapper gets the wrapped function as its first argument."""
    return replacing(owner, **{name: functools.partial(wrapper, getattr(owner, name))})


def overhearing(
    logger: logging.Logger, lowest: int, listener: Callable[[logging.LogRecord], None]
) -> contextlib.AbstractContextManager[object]:
    """Gives the listener each record, and passes on only those that were enabled anyway."""
    was_enabled, handle = logger.isEnabledFor, logger.handle

    def overhear(record: logging.LogRecord) -> None:
        if record.levelno >= lowest:
            listener(record)
        if was_enabled(record.levelno):
            handle(record)

    return replacing(
        logger, isEnabledFor=lambda level: level >= lowest or was_enabled(level), handle=overhear
    )


def words_of_error(error: BaseException) -> str:
    """As a traceback ends, and the same of its causes before it."""
    own = "".join(traceback.format_exception_only(error))
    if error.__cause__ is None:
        return own
    return f"{words_of_error(error.__cause__)}\nThe above exception was the direct cause:\n{own}"


class Tap:
    """The patches of torch. All captures share one set, as they can end in any order."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.listeners: list[tuple[int, Listener]] = []  # each with its thread
        self.undo = contextlib.ExitStack()
        self.compiling = threading.local()

    @contextlib.contextmanager
    def listening(self, listener: Listener) -> Iterator[None]:
        with self.lock:
            if not self.listeners:
                self.undo = self.patch()
            import_torch("torch._dynamo.utils").graph_break_dup_warning_checker.set.clear()
            self.listeners = [*self.listeners, (threading.get_ident(), listener)]
        try:
            yield
        finally:
            with self.lock:
                self.listeners = [entry for entry in self.listeners if entry[1] is not listener]
                if not self.listeners:
                    self.undo.close()

    def audience(self) -> list[Listener]:
        """This thread's listeners. A thread that has none, such as autograd's, is heard by all."""
        listeners = self.listeners
        own = [listener for thread, listener in listeners if thread == threading.get_ident()]
        return own or [listener for _, listener in listeners]

    def patch(self) -> contextlib.ExitStack:
        convert_frame = import_torch("torch._dynamo.convert_frame")
        guards = import_torch("torch._dynamo.guards")
        duplicates = import_torch("torch._dynamo.utils").graph_break_dup_warning_checker
        with contextlib.ExitStack() as undo:
            undo.enter_context(wrapping(convert_frame, "_compile", self.hear_compilation))
            if hasattr(convert_frame, "compile_frame"):
                undo.enter_context(wrapping(convert_frame, "compile_frame", self.hear_tracing))
            # torch's public bytecode hook is never called for a frame that Dynamo gives up on.
            undo.enter_context(wrapping(convert_frame, "format_bytecode", self.hear_listing))
            undo.enter_context(convert_frame.register_bytecode_hook(self.choose_code))
            undo.enter_context(replacing(guards, is_recompiles_enabled=lambda: True))
            # torch logs a break in full only once, and remembers here which it has logged.
            undo.enter_context(replacing(duplicates, set=OrderedDict()))
            for name, lowest in LOGGERS.items():
                undo.enter_context(overhearing(logging.getLogger(name), lowest, self.hear_record))
            return undo.pop_all()

    def hear_record(self, record: logging.LogRecord) -> None:
        text = import_torch("torch._logging._internal").TorchLogsFormatter().format(record)
        for listener in self.audience():
            listener.hear_log(text.partition("\n")[0] if record.name == BYTECODE_LOGGER else text)
            if record.name == GRAPH_LOGGER:
                _, start, rest = COLOUR.sub("", record.getMessage()).partition("class ")
                listener.hear_graph(current_frame(), start + rest)

    def hear_listing(self, format_bytecode: Callable[..., str], heading: str, *place: Any) -> str:
        code = place[-1]
        for listener in self.audience():
            if heading.startswith("ORIGINAL"):
                listener.hear_original(current_frame(), code, self.compiling.names)
            else:
                listener.hear_modified(current_frame(), code)
        return format_bytecode(heading, *place)

    def choose_code(self, _original: CodeType, modified: CodeType) -> CodeType | None:
        codes = [listener.code_to_run(current_frame(), modified) for listener in self.audience()]
        return next(filter(None, codes), None)

    def tell(self, frame: object, message: str) -> None:
        """Records what torch knows and does not log, in the forms of core/src/log/forms.def."""
        distributed = import_torch("torch.distributed")
        has_rank = distributed.is_available() and distributed.is_initialized()
        rank = f"[rank{distributed.get_rank()}]:" if has_rank else ""
        lines = [f"{rank}[{frame}] [__opsplit] {line}" for line in message.splitlines()]
        for listener in self.audience():
            listener.hear_log("\n".join(lines))

    def hear_tracing(self, trace: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
        try:
            return trace(*arguments, **keywords)
        except import_torch("torch._dynamo.exc").SkipFrame as skip:
            self.tell(current_frame(), str(skip))
            raise

    def hear_compilation(
        self, convert: Callable[..., Any], *arguments: Any, **keywords: Any
    ) -> Any:
        given = inspect.signature(convert).bind(*arguments, **keywords).arguments
        code, frame = given["code"], given["compile_id"]
        self.compiling.names = given["globals"]
        try:
            result = convert(*arguments, **keywords)
        except Exception as error:
            box = given.get("convert_frame_box")
            is_strict = given["one_graph"] or (box and box.error_on_graph_break)
            heading = (
                f"WON'T CONVERT {code.co_name} {code.co_filename} line {code.co_firstlineno}\n"
            )
            is_break = isinstance(error, import_torch("torch._dynamo.exc").Unsupported)
            self.tell(frame, ("" if is_strict and is_break else heading) + words_of_error(error))
            raise
        has_code = getattr(result, "guarded_code", result) is not None
        self.tell(frame, f"opsplit: the frame ended {'with new code' if has_code else 'as it was'}")
        return result


listening = Tap().listening
