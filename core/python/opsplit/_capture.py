"""capture(): records a real torch.compile run, to be shown as the overview that a log gets."""

import contextlib
import linecache
import os
from collections.abc import Iterator
from dataclasses import dataclass
from types import CodeType
from typing import Any

from . import _page
from ._dynamo import listening
from ._library import OpsplitError, run
from ._pyc import pyc_of
from ._subjects import tidy
from ._views import as_text

NOTHING_COMPILED = (
    "TorchDynamo compiled nothing during the capture. Call the compiled function inside the "
    "`with` block; if it had been compiled before, call torch.compiler.reset() first"
)


@dataclass
class Frame:
    """One attempt of TorchDynamo's. `modified` is None if it left the frame as it was."""

    original: CodeType
    modified: CodeType | None = None


class Capture:
    """What TorchDynamo did inside a `with opsplit.capture()` block."""

    def __init__(self) -> None:
        self.frames: list[Frame] = []
        self._records: list[str] = []
        self._codes: list[CodeType] = []

    def __repr__(self) -> str:
        return f"<opsplit.Capture of {len(self.frames)} frames>"

    @property
    def breaks(self) -> list[dict[str, Any]]:
        """Each graph break, as `opsplit breaks --json` gives it."""
        if not self.frames:
            return []
        breaks: list[dict[str, Any]] = run("breaks", self._pyc({}), {}).report["breaks"]
        return breaks

    def show(self) -> None:
        """Shows the overview, inline in a notebook and otherwise in the browser."""
        _page.display(self._view())

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the overview as one HTML file, which opens offline."""
        _page.save(self._view(), path)

    def link(self, address: str) -> str:
        """A link that opens the overview in the opsplit page that is hosted at `address`."""
        return _page.link(self._view(), address)

    def _add_code(self, is_original: bool, code: CodeType) -> None:
        self._codes.append(code)
        if is_original:
            self.frames.append(Frame(code))
            return
        # A backend may compile other frames between a frame's two listings.
        for frame in reversed(self.frames):
            if frame.modified is None and place_of(frame.original) == place_of(code):
                frame.modified = code
                return

    def _sources(self) -> dict[str, str]:
        """Of the frames, and of the inlined functions in which a break happened."""
        files = [frame.original.co_filename for frame in self.frames]
        files += [one["file"] for one in self.breaks if one["file"]]
        texts = {file: tidy("".join(linecache.getlines(file))) for file in dict.fromkeys(files)}
        return {file: text for file, text in texts.items() if text}

    def _pyc(self, sources: dict[str, str]) -> bytes:
        """The core's form of a capture: the log, the code of each listing, then the sources."""
        log = "".join(f"{record}\n" for record in self._records)
        holder = compile("", "<capture>", "exec")
        return pyc_of(
            holder.replace(co_name="<capture>", co_consts=(log, *self._codes, *sources.items()))
        )

    def _view(self) -> _page.View:
        if not self.frames:
            raise OpsplitError(NOTHING_COMPILED, "usage")
        return {"capture": as_text(self._pyc(self._sources())), "file": "capture"}


def place_of(code: CodeType) -> tuple[str, str, int]:
    return code.co_name, code.co_filename, code.co_firstlineno


@contextlib.contextmanager
def capture() -> Iterator[Capture]:
    """Records each frame that TorchDynamo compiles inside the block. It needs PyTorch.

    with opsplit.capture() as captured:
        torch.compile(model)(x)
    captured.show()
    """
    captured = Capture()
    with listening(captured._records.append, captured._add_code):
        yield captured
