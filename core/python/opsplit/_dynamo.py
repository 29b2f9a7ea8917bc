"""Listens to TorchDynamo while it compiles. All that this package knows of torch is here.

No logger's level or handlers are touched. So the user's own TORCH_LOGS prints what it always did,
and a call of torch._logging.set_logs() in the meantime neither ends the recording nor is undone.
"""

import contextlib
import importlib
import logging
from collections import OrderedDict
from collections.abc import Callable, Iterator
from types import CodeType
from typing import Any

BYTECODE_LOGGER = "torch._dynamo.convert_frame.__bytecode"
# Each logger, and the lowest level that is recorded from it.
LOGGERS = {
    BYTECODE_LOGGER: logging.DEBUG,
    "torch._dynamo.convert_frame": logging.WARNING,
    "torch._dynamo.convert_frame.__graph_breaks": logging.DEBUG,
    "torch._dynamo.exc.__graph_breaks": logging.DEBUG,
    "torch._dynamo.symbolic_convert.__graph_breaks": logging.DEBUG,
    "torch._dynamo.output_graph.__graph_code": logging.DEBUG,
    "torch._dynamo.guards.__guards": logging.DEBUG,
    "torch._dynamo.guards.__recompiles": logging.DEBUG,
}


def import_torch(name: str) -> Any:
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(f"opsplit.capture() needs PyTorch: {error}") from error


@contextlib.contextmanager
def replacing(owner: object, **attributes: Any) -> Iterator[None]:
    from unittest import mock  # It imports asyncio, which is too slow for every `import opsplit`.

    with mock.patch.multiple(owner, **attributes):
        yield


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


@contextlib.contextmanager
def listening(
    on_log: Callable[[str], None], on_code: Callable[[bool, CodeType], None]
) -> Iterator[None]:
    """Calls `on_log` with each record's text, and `on_code(is_original, code)` for each listing."""
    convert_frame = import_torch("torch._dynamo.convert_frame")
    guards = import_torch("torch._dynamo.guards")
    duplicates = import_torch("torch._dynamo.utils").graph_break_dup_warning_checker
    formatter = import_torch("torch._logging._internal").TorchLogsFormatter()
    format_bytecode = convert_frame.format_bytecode

    def hear_record(record: logging.LogRecord) -> None:
        text = formatter.format(record)
        # Of a listing, the heading is enough: the code object itself is kept.
        on_log(text.partition("\n")[0] if record.name == BYTECODE_LOGGER else text)

    # torch's public bytecode hook is never called for a frame that Dynamo gives up on.
    def hear_code(heading: str, name: str, file: str, line: int, code: CodeType) -> Any:
        on_code(heading.startswith("ORIGINAL"), code)
        return format_bytecode(heading, name, file, line, code)

    with contextlib.ExitStack() as undo:
        undo.enter_context(replacing(convert_frame, format_bytecode=hear_code))
        undo.enter_context(replacing(guards, is_recompiles_enabled=lambda: True))
        # torch logs a break in full only once, and remembers here which it has logged.
        undo.enter_context(replacing(duplicates, set=OrderedDict()))
        for name, lowest in LOGGERS.items():
            undo.enter_context(overhearing(logging.getLogger(name), lowest, hear_record))
        yield
