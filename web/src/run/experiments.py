"""Changes to a run, each of which tests one explanation of why two runs differ.

`parts` holds the ids of the code that a split function hands over to.
"""

import marshal
import random
import sys
import warnings
from types import FrameType
from typing import Any

kept: list[object] = []


def leave_holes(seed: int) -> None:
    chance = random.Random(seed)
    things: list[object] = [bytes(chance.randrange(200)) for _ in range(8_000)]
    things += [bytes(chance.randrange(20_000)) for _ in range(200)]
    for nth in range(1_000):
        things += [object(), [], {}, set(), nth / 2, (nth,) * (nth % 8), slice(nth)]
    chance.shuffle(things)
    kept.extend(things[::2])


def scatter_addresses(seed: int, marshalled: bytes) -> None:
    """Leaves holes of every size in the heap and the free lists, so that objects lie elsewhere."""
    leave_holes(seed)
    # What was freed last is used first, and may lie where it always does. So that is taken up.
    for size in range(200):
        kept.append([(bytes(size), (size,) * (size % 8), [], {}, size / 2) for _ in range(seed)])
    kept.append(marshal.loads(marshalled))


def hold_what_crosses(parts: set[int]) -> None:
    """Keeps alive whatever a resume function is given, as a head that waits for it does."""

    def hold(frame: FrameType, event: str, _value: object) -> None:
        if event == "call" and id(frame.f_code) in parts:
            for holder in filter(None, (frame, frame.f_back)):  # the driver has the locals
                kept.extend(holder.f_locals.values())

    sys.setprofile(hold)


def hide_waiting_frames(parts: set[int]) -> None:
    """Lets a resume function and the frames that wait for it look like one frame."""
    real_frame_at, real_warn = sys._getframe, warnings.warn

    def head_of(frame: FrameType) -> FrameType:
        while id(frame.f_code) in parts and frame.f_back:
            frame = frame.f_back
        return frame

    class Seen:
        __class__ = FrameType  # type: ignore[assignment]  # inspect asks

        def __init__(self, frame: FrameType) -> None:
            head = head_of(frame)
            names = [name for name in ("co_name", "co_qualname") if hasattr(head.f_code, name)]
            self.frame = frame
            self.caller = head.f_back
            self.f_code = frame.f_code.replace(**{one: getattr(head.f_code, one) for one in names})

        @property
        def f_back(self) -> "Seen | None":
            return Seen(self.caller) if self.caller else None

        def __getattr__(self, name: str) -> Any:
            return getattr(self.frame, name)

    def frame_at(depth: int = 0) -> Seen:
        frame: Any = Seen(real_frame_at(1))
        for _ in range(depth):
            frame = frame.f_back
            if frame is None:
                raise ValueError("call stack is not deep enough")
        return frame  # type: ignore[no-any-return]

    def warn(message: Any, category: Any = None, stacklevel: int = 1, **options: Any) -> None:
        wanted = frame_at(stacklevel).frame
        real_level = 1
        while real_frame_at(real_level - 1) is not wanted:
            real_level += 1
        real_warn(message, category, real_level, **options)

    vars(sys)["_getframe"] = frame_at
    vars(warnings)["warn"] = warn


def lower_recursion_limit(_parts: set[int]) -> None:
    set_limit = sys.setrecursionlimit
    set_limit(sys.getrecursionlimit() * 3 // 4)
    vars(sys)["setrecursionlimit"] = lambda limit: set_limit(limit * 3 // 4)


EXPERIMENTS = {
    "hold": hold_what_crosses,
    "hide-frames": hide_waiting_frames,
    "lower-limit": lower_recursion_limit,
}
