"""Takes what the core's probes hand over: the values at each step, or counts."""

import json
import sys
import types
from typing import Any

from values import show

RECORDER = "<opsplit recorder>"  # the constant that the probes store into
MOST_STEPS = 20_000
MOST_FRAMES = 100
# A run that is stopped cannot send what it has held back, so the first steps go one by one.
SENT_SINGLY = 500
STEPS_IN_MESSAGE = 100


def put_into(code: types.CodeType, recorder: object) -> types.CodeType:
    def exchanged(constant: object) -> object:
        if type(constant) is types.CodeType:
            return put_into(constant, recorder)
        return recorder if type(constant) is str and constant == RECORDER else constant

    return code.replace(co_consts=tuple(map(exchanged, code.co_consts)))


class Counts(list[int]):
    """How often each site was passed. As a constant, it must be hashable."""

    __hash__ = object.__hash__  # type: ignore[assignment]


class Recorder:
    """Each of `sites` has `when`, as the core gives it, and which of its values are `cells`."""

    def __init__(self, sites: list[dict[str, Any]], host: Any) -> None:
        self.sites = sites
        self.host = host
        # By id, since holding a frame would keep its objects alive. Ids are used again, so a frame
        # gets a new number when it is entered, and its code tells it from one that has no probes.
        self.frames: dict[int, tuple[int, types.CodeType]] = {}
        self.entered = 0
        self.pending: list[dict[str, Any]] = []
        self.steps = 0
        self.printed = 0

    def enter(self, frame: types.FrameType) -> None:
        self.frames[id(frame)] = (self.entered, frame.f_code)
        self.entered += 1

    def number_of(self, frame: types.FrameType) -> int | None:
        number, code = self.frames.get(id(frame), (None, None))
        return number if code is frame.f_code else None

    def numbers_from(self, innermost: types.FrameType) -> list[int]:
        if self.number_of(innermost) is None:  # an exception was thrown in before it started
            self.enter(innermost)
        found: list[int] = []
        frame: types.FrameType | None = innermost
        while frame and len(found) < MOST_FRAMES:
            if (number := self.number_of(frame)) is not None:
                found.append(number)
            frame = frame.f_back
        return found

    def show_value(self, value: Any, is_cell: bool) -> str | None:
        """None for a variable that is unbound."""
        try:
            value = value.cell_contents if is_cell and type(value) is types.CellType else value
        except ValueError:
            return None
        return None if value is self else show(value)

    def __setitem__(self, number: int, values: Any) -> None:
        if self.steps >= MOST_STEPS:
            return
        site = self.sites[number]
        if site["when"] == "entry":
            self.enter(sys._getframe(1))
            return
        if site["when"] == "escape":
            # 3.10 gives the traceback, the exception and its class.
            values = [values[1] if type(values) is tuple else values]
        handled = sys.exc_info()[1]
        step = {
            "site": number,
            "frames": self.numbers_from(sys._getframe(1)),
            "values": [
                self.show_value(one, nth in site["cells"]) for nth, one in enumerate(values)
            ],
            "handling": None if handled is None else show(handled),
            "printed": self.printed,
        }
        self.pending.append(step)
        self.steps += 1
        if self.steps < SENT_SINGLY or self.steps % STEPS_IN_MESSAGE == 0:
            self.flush()

    def flush(self) -> None:
        self.host.record(json.dumps(self.pending))
        self.pending.clear()
