"""capture(): records a real torch.compile run, to be shown as the overview that a log gets."""

import contextlib
import linecache
import os
from collections.abc import Iterator
from dataclasses import dataclass
from types import CodeType
from typing import Any

from . import _page
from ._debug import Debugger
from ._dynamo import Listener, listening
from ._library import OpsplitError, c_free, c_report, c_run, run
from ._pyc import pyc_of
from ._subjects import tidy
from ._views import as_text

NOTHING_COMPILED = (
    "TorchDynamo compiled nothing during the capture. Call the compiled function inside the "
    "`with` block; if it had been compiled before, call torch.compiler.reset() first"
)
BAD_FATES = ("limit", "failed", "stopped")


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
        return self._reported("breaks")

    @property
    def sites(self) -> list[dict[str, Any]]:
        """Each place that broke, the most costly first, as `opsplit breaks --json` gives it."""
        return self._reported("sites")

    def check(self, breaks: int = 0) -> None:
        """Raises AssertionError if more places than that broke, or a frame could not be compiled.

        That is a frame whose fate is `limit`, `failed` or `stopped`.
        """
        places = len(self.sites)
        fates = {frame["fate"] for frame in self._reported("frames")}
        faults = [f"a frame's fate is `{fate}`" for fate in BAD_FATES if fate in fates]
        if places > breaks:
            broke = "1 place broke" if places == 1 else f"{places} places broke"
            faults.insert(0, f"{broke}, and {breaks} may")
        if faults:
            raise AssertionError(f"{'; '.join(faults)}\n\n{self._summary()}")

    def show(self) -> None:
        """Shows the overview, inline in a notebook and otherwise in the browser."""
        _page.display(self._view())

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the overview as one HTML file, which opens offline."""
        _page.save(self._view(), path)

    def link(self, address: str) -> str:
        """A link that opens the overview in the opsplit page that is hosted at `address`."""
        return _page.link(self._view(), address)

    def _reported(self, key: str) -> list[dict[str, Any]]:
        if not self._records:
            return []
        rows: list[dict[str, Any]] = run("breaks", self._pyc({}), {}).report[key]
        return rows

    def _summary(self) -> str:
        data = self._pyc({})
        result = c_run(b"breaks", data, len(data), None, 0)
        try:
            return str(c_report(result).decode())
        finally:
            c_free(result)

    def _sources(self) -> dict[str, str]:
        """Of the frames, and of the calls from the user's code to each place that broke."""
        files = [frame.original.co_filename for frame in self.frames]
        for site in self.sites:
            if site["userLine"]:
                files.append(site["userLine"]["file"])
            has_begun = False
            for call in site["stack"]:
                has_begun = has_begun or call["file"] in files
                if has_begun:
                    files.append(call["file"])
            files.append(site["file"])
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
        if not self._records:
            raise OpsplitError(NOTHING_COMPILED, "usage")
        return {"capture": as_text(self._pyc(self._sources())), "file": "capture"}


class Recorder(Listener):
    def __init__(self, captured: Capture) -> None:
        self.captured = captured
        self.frames: dict[str, Frame] = {}

    def hear_log(self, text: str) -> None:
        self.captured._records.append(text)

    def hear_original(self, frame: str, code: CodeType, names: dict[str, Any]) -> None:
        self.frames[frame] = Frame(code)
        self.captured.frames.append(self.frames[frame])
        self.captured._codes.append(code)

    def hear_modified(self, frame: str, code: CodeType) -> None:
        if frame in self.frames:
            self.frames[frame].modified = code
        self.captured._codes.append(code)


@contextlib.contextmanager
def capture(*, debug: str | os.PathLike[str] | None = None) -> Iterator[Capture]:
    """Records each frame that TorchDynamo compiles inside the block. It needs PyTorch.

    with opsplit.capture() as captured:
        torch.compile(model)(x)
    captured.show()

    With `debug`, each frame's original and rewritten Python and its graph are written to that
    folder, and Dynamo's code runs from there, so that a debugger can stop in it.
    """
    captured = Capture()
    with contextlib.ExitStack() as ending:
        ending.enter_context(listening(Recorder(captured)))
        if debug is not None:
            ending.enter_context(listening(Debugger(debug)))
        yield captured
